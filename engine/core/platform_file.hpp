// What safe writing and mapped files need from the operating system.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "engine/core/platform.hpp"

namespace foxhound {

// An unbuffered file that child processes do not inherit. Faults throw std::system_error.
class WritableFile {
 public:
  // Creates the file if need be, and keeps what it holds.
  explicit WritableFile(const std::string& path);
  WritableFile(const WritableFile&) = delete;
  WritableFile& operator=(const WritableFile&) = delete;
  ~WritableFile();

  void write(std::string_view bytes) const;
  void seek(uint64_t offset) const;
  void resize(uint64_t bytes) const;
  // Returns once the disk has all that was written.
  void sync() const;

  // False if another open file holds the lock, which lasts until it is closed or its process dies.
  bool try_lock() const;
  // Whether `path` still names this file.
  bool is_at(const std::string& path) const;

 private:
  FileDescriptor descriptor_;
};

// Renames `draft` in one step. Windows cannot replace an open file, so there it first closes
// `open_target`. Throws std::system_error.
void replace_file(const std::string& draft, const std::string& target,
                  std::unique_ptr<WritableFile>& open_target);

// Zero unless it is a regular file.
uint64_t stored_bytes(const std::string& path);

// Whether standard input comes from this file.
bool is_standard_input(const std::string& path);

// Says that the mapped files whose names end so are read at random, also where a library mapped
// them. Only Linux lists the mappings.
void stop_reading_ahead(std::string_view name_ending);

}  // namespace foxhound
