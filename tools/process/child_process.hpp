#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace foxhound {

// Where a command's program is: in `folder` if that is given and holds it, and otherwise on PATH,
// unless the name has a slash. Empty if there is none.
std::string find_program(const std::string& name, const std::string& folder = "");

// Another program, with pipes to its standard input and output. It and all that it has started are
// killed when this is destroyed, or when this process ends in any way. One thread may write while
// another reads.
class ChildProcess {
 public:
  using Deadline = std::chrono::steady_clock::time_point;
  enum class Status { kDone, kTimedOut, kClosed, kLineTooLong };

  static constexpr size_t kLongestLine = size_t{1} << 20;

  // The program, then its arguments, which no shell reads. An empty `folder` is this process's.
  // Throws std::system_error.
  explicit ChildProcess(const std::vector<std::string>& command, const std::string& folder = "");
  ~ChildProcess();

  Status write(std::string_view bytes, Deadline deadline);
  // `line` lacks its line feed, and is valid until the next read.
  Status read_line(std::string_view& line, Deadline deadline);
  // Waits for more output and keeps it for read_line, so that the program never blocks on its pipe.
  Status read_ahead(Deadline deadline);

 private:
  Status read_more(Deadline deadline);

  struct Parts;
  std::unique_ptr<Parts> parts_;
  std::string output_;
  size_t taken_ = 0;  // Of `output_`.
};

// How long one wait for `deadline` may last: at most a second, and zero once it has passed.
int milliseconds_to_wait(ChildProcess::Deadline deadline);

}  // namespace foxhound
