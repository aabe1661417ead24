// The one way to write files. A command calls check_outputs(), and opens each output before it
// starts its work. An open output is locked against other runs. A pipe or a device is simply
// written to. Every fault is an InputError that names the file.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/platform_file.hpp"

namespace foxhound {

// Refuses an output that is an input or another output, however the paths are spelt. Empty paths
// are passed over. An input "-" is standard input, and an output "-" is no file.
void check_outputs(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs);

// What a file that is not empty must hold for an output to replace or extend it.
struct FileKind {
  std::string_view name;                    // For messages, such as "a book".
  bool (*matches)(std::string_view start);  // Sees the first 64 KiB. May throw InputError for no.
};

// The classes below call it themselves.
void check_kind(const std::string& path, const FileKind& kind);

// Whether a text begins so, after any byte-order mark and white space.
bool text_starts_with(std::string_view start, std::string_view prefix);

// A file that takes its place whole, by a rename. Until then the old one stays as it was.
class WholeFile {
 public:
  WholeFile(std::string path, FileKind kind);
  WholeFile(const WholeFile&) = delete;
  WholeFile& operator=(const WholeFile&) = delete;
  // Discards what was not committed.
  ~WholeFile() { discard(); }

  // Unbuffered.
  void write(std::string_view bytes);
  // The next write overwrites the start.
  void rewind();
  // Later writes begin another version. Without `waits_for_disk` it survives a kill, but perhaps
  // not a power cut.
  void commit(bool waits_for_disk = true);

 private:
  WritableFile& draft();
  void claim_target();
  void discard() noexcept;

  std::string path_;
  FileKind kind_;
  bool is_stream_;
  std::string target_;      // Where the path's links lead.
  std::string draft_path_;  // Beside the target.
  std::unique_ptr<WritableFile> target_lock_;
  std::unique_ptr<WritableFile> draft_;
};

// A file that grows at its end. A run that resumes keeps a Mark in its state, and for each batch:
// saves mark(batch) with its old counts, writes the batch, and saves mark() with its new counts.
class AppendFile {
 public:
  struct Mark {
    uint64_t bytes = 0;
    uint64_t checksum = 0;  // Of those bytes.
    uint64_t pending = 0;   // So many more of the run's own may follow.
  };

  AppendFile(std::string path, FileKind kind);
  AppendFile(const AppendFile&) = delete;
  AppendFile& operator=(const AppendFile&) = delete;
  // If an exception ends the run, removes a file that it created and that is still empty.
  ~AppendFile();

  // Unbuffered, so it survives a kill. If it fails, the file is cut back to what it was.
  void write(std::string_view bytes);
  uint64_t size() const { return size_; }
  void cut(uint64_t size);

  Mark mark(std::string_view pending = {});
  // Whether the file is as it was at `mark`, but for pending bytes, which cut(mark.bytes) removes.
  bool matches(const Mark& mark) const;

 private:
  std::string path_;
  bool is_stream_;
  bool is_new_;
  int exceptions_at_start_ = std::uncaught_exceptions();
  std::unique_ptr<WritableFile> file_;
  uint64_t size_ = 0;
  std::optional<uint32_t> checksum_;  // Worked out when first needed.
};

// Tells whether a file has changed, from all its bytes. Empty for standard input, a pipe or a
// device, which cannot be read twice.
std::string fingerprint_of_file(const std::string& path);

}  // namespace foxhound
