// Everything that needs more than standard C++ from the operating system.
// Only files named *_posix.cpp and *_windows.cpp call the system.
#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>

#include "engine/core/huge_pages.hpp"

namespace foxhound {

#ifdef _WIN32
using FileDescriptor = void*;
#else
using FileDescriptor = int;
#endif

// Makes the standard streams plain bytes whose faults are errors. Call it first.
void prepare_process();

// Uninitialised memory, on huge pages where the system has them.
class LargeMemory {
 public:
  // Throws std::bad_alloc, also for a size that the system would grant but could not back.
  explicit LargeMemory(size_t bytes)
      : data_(allocate_on_huge_pages(bytes), free_huge_pages), size_(bytes) {}

  void* data() const { return data_.get(); }
  size_t size() const { return size_; }

 private:
  std::unique_ptr<void, void (*)(void*)> data_;
  size_t size_;
};

// Unbuffered input from a file or pipe; "-" is standard input. Faults throw std::system_error.
class ReadableFile {
 public:
  explicit ReadableFile(const std::string& path);
  ReadableFile(const ReadableFile&) = delete;
  ReadableFile& operator=(const ReadableFile&) = delete;
  ~ReadableFile();

  // Whether read_some would return at once.
  bool wait_for_input(int milliseconds) const;
  // Zero at the end of the file.
  size_t read_some(char* buffer, size_t capacity) const;

 private:
  FileDescriptor descriptor_;
};

// One of the system's libraries. It stays loaded until the process ends.
class SharedLibrary {
 public:
  using Function = void();

  explicit SharedLibrary(const char* name);

  bool is_loaded() const { return handle_ != nullptr; }
  // Null if the library has none of that name.
  Function* function(const char* name) const;

 private:
  void* handle_;
};

// Leaves a variable that is already set. Call before any thread starts.
void set_environment_default(const char* name, const char* value);

bool standard_error_is_terminal();

// Raises this process's limit as far as it may, and returns it.
size_t allow_most_open_files();

// Lets other threads go before this one and, on Linux, those that it starts. macOS cannot.
void lower_thread_priority();

// Zero where the system does not tell.
size_t resident_memory_bytes();

}  // namespace foxhound
