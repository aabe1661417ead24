#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace foxhound {

// A file with no buffer: what write() has taken survives a kill. Every fault is an InputError that
// names the file.
class OutputFile {
 public:
  enum class Mode { kReplace, kAppend };

  OutputFile(const std::string& path, Mode mode);

  void write(std::string_view bytes);
  // In replace mode. The next write overwrites the start.
  void rewind();
  // Refuses a file that another process has claimed and still has open.
  void claim();

 private:
  struct Close {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  [[noreturn]] void fail() const;

  std::string path_;
  std::unique_ptr<std::FILE, Close> file_;
};

// Zero for anything but a regular file.
uint64_t stored_bytes(const std::string& path);
void cut_file(const std::string& path, uint64_t size);
bool is_same_file(const std::string& a, const std::string& b);

}  // namespace foxhound
