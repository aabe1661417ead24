#include "protocol/uci/channel.hpp"

#include <cerrno>
#include <system_error>

#include "book/io/output_file.hpp"
#include "engine/core/ordinary_file.hpp"
#include "engine/core/text.hpp"
#include "protocol/uci/common_commands.hpp"

namespace foxhound::text {
namespace {

bool is_debug_log(std::string_view start) {
  const bool has_time = parse_integer(take_word(start)).has_value();
  const std::string_view direction = take_word(start);
  return has_time && (direction == "<<" || direction == ">>");
}

}  // namespace

void Channel::send(std::string_view lines) {
  const std::scoped_lock lock(mutex_);
  // The log comes first, so that it is complete by the time the other side reads the line.
  log("<<", lines);
  write(lines);
}

void Channel::inform(std::string_view message) { send(info_string(message)); }

void Channel::write(std::string_view lines) {
  if (has_failed_) return;
  try {
    writer_(std::string(lines) + '\n');
  } catch (...) {
    failure_ = std::current_exception();
    has_failed_ = true;
  }
}

void Channel::rethrow_failure() const {
  if (has_failed_) std::rethrow_exception(failure_);
}

void Channel::set_log_file(const std::string& path) {
  std::ofstream file;
  if (!path.empty()) {
    refuse_pipe_or_device(path);
    // No lock, as all of a tournament's copies of the engine get the same options.
    check_kind(path, {"a debug log", is_debug_log});
    file.open(path, std::ios::app | std::ios::binary);
    if (!file) {
      const std::string reason = std::generic_category().message(errno);
      throw InputError("cannot write to " + in_quotes(path) + ": " + reason);
    }
  }
  const std::scoped_lock lock(mutex_);
  log_ = std::move(file);
}

void Channel::log_received(std::string_view line) {
  const std::scoped_lock lock(mutex_);
  log(">>", line);
}

void Channel::log(std::string_view direction, std::string_view lines) {
  if (!log_.is_open()) return;
  const auto age = std::chrono::duration_cast<Milliseconds>(Clock::now() - opened_);
  for (size_t start = 0; start < lines.size();) {
    const size_t end = lesser(lines.find('\n', start), lines.size());
    log_ << age.count() << ' ' << direction << ' ' << lines.substr(start, end - start) << '\n';
    start = end + 1;
  }
  if (log_.flush()) return;
  log_.close();
  write("info string the debug log is closed, as a write to it failed");
}

}  // namespace foxhound::text
