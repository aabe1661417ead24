#include "tools/process/child_process.hpp"

#include <algorithm>
#include <utility>

namespace foxhound {

int milliseconds_to_wait(ChildProcess::Deadline deadline) {
  using std::chrono::milliseconds;
  const auto left = std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now());
  return static_cast<int>(std::clamp(left, milliseconds(0), milliseconds(1000)).count());
}

ChildProcess::Status ChildProcess::read_line(std::string_view& line, Deadline deadline) {
  size_t end = output_.find('\n', taken_);
  while (end == std::string::npos) {
    const size_t searched = output_.size() - taken_;
    if (searched > kLongestLine) return Status::kLineTooLong;
    if (const Status status = read_ahead(deadline); status != Status::kDone) return status;
    end = output_.find('\n', searched);
  }
  line = std::string_view(output_).substr(taken_, end - taken_);
  taken_ = end + 1;
  return Status::kDone;
}

ChildProcess::Status ChildProcess::read_ahead(Deadline deadline) {
  constexpr size_t kMostUnread = 16 * kLongestLine;
  output_.erase(0, std::exchange(taken_, 0));
  if (output_.size() > kMostUnread) return Status::kLineTooLong;
  return read_more(deadline);
}

}  // namespace foxhound
