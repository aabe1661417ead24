#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <mutex>

#include "tools/process/child_process.hpp"

#define BOOST_PROCESS_USE_STD_FS
// fork would stall timed searches in this process while it copies their page tables.
#define BOOST_POSIX_HAS_VFORK 1
#if __has_include(<boost/process/v1.hpp>)
#include <boost/process/v1.hpp>
#include <boost/process/v1/extend.hpp>
namespace process = boost::process::v1;
#else
#include <boost/process.hpp>
#include <boost/process/extend.hpp>
namespace process = boost::process;
#endif

namespace foxhound {
namespace {

// A child that inherited a sibling's pipe would hide that sibling's death.
process::pipe private_pipe() {
  int ends[2];
  if (pipe(ends) != 0) throw std::system_error(errno, std::generic_category());
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return process::pipe(ends[0], ends[1]);
}

// False once the deadline has passed, even if the pipe is ready: a flood must not defeat it.
bool becomes_ready(int pipe_end, short event, ChildProcess::Deadline deadline) {
  pollfd watched{pipe_end, event, 0};
  while (const int patience = milliseconds_to_wait(deadline)) {
    if (poll(&watched, 1, patience) > 0) return true;
  }
  return false;
}

void restore_signals() {
  for (const int ignored : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(ignored, SIG_DFL));
}

}  // namespace

std::string find_program(const std::string& name, const std::string& folder) {
  const std::filesystem::path beside = std::filesystem::path(folder) / name;
  std::error_code missing;
  if (name.find('/') != std::string::npos || (!folder.empty() && is_regular_file(beside, missing)))
    return absolute(beside).string();
  const std::filesystem::path found = process::search_path(name);
  return found.empty() ? "" : absolute(found).string();
}

struct ChildProcess::Parts {
  process::pipe lifeline = private_pipe();
  process::pipe input = private_pipe();
  process::pipe output = private_pipe();
  process::child watchdog;
  process::child program;
  process::group group;  // Last, so that all are killed before the two above are waited for.
};

ChildProcess::ChildProcess(const std::vector<std::string>& command, const std::string& folder) {
  // No child may start between a pipe's making and its marking, and macOS has no pipe2.
  static std::mutex starting;
  const std::lock_guard lock(starting);
  parts_ = std::make_unique<Parts>();
  // Writing to a dead child must be an error, not our own death.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  const std::filesystem::path program = find_program(command.front(), folder);
  if (program.empty()) throw std::system_error(ENOENT, std::generic_category());
  // Ctrl-C does not reach another group, and a killed process runs no destructor. So the group's
  // leader waits for this process's end of a pipe to close, and then kills the group.
  parts_->watchdog = process::child(
      std::filesystem::path("/bin/sh"), process::args({"-c", "read -r line; kill -s KILL -- -$$"}),
      (process::std_in < parts_->lifeline), parts_->group, process::posix::use_vfork);
  parts_->program = process::child(
      program, process::args(std::vector(command.begin() + 1, command.end())),
      process::start_dir(folder.empty() ? "." : folder), (process::std_in < parts_->input),
      (process::std_out > parts_->output), parts_->group, process::posix::use_vfork,
      process::extend::on_exec_setup([](auto& /*executor*/) { restore_signals(); }));
  fcntl(parts_->input.native_sink(), F_SETFL, O_NONBLOCK);
}

ChildProcess::~ChildProcess() = default;

ChildProcess::Status ChildProcess::write(std::string_view bytes, Deadline deadline) {
  const int sink = parts_->input.native_sink();
  while (true) {
    const ssize_t count = ::write(sink, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR && errno != EAGAIN) return Status::kClosed;
    if (count > 0) bytes.remove_prefix(count);
    if (bytes.empty()) return Status::kDone;
    if (!becomes_ready(sink, POLLOUT, deadline)) return Status::kTimedOut;
  }
}

ChildProcess::Status ChildProcess::read_more(Deadline deadline) {
  const int source = parts_->output.native_source();
  if (!becomes_ready(source, POLLIN, deadline)) return Status::kTimedOut;
  char chunk[1 << 14];
  const ssize_t count = ::read(source, chunk, sizeof(chunk));
  if (count <= 0) return Status::kClosed;
  output_.append(chunk, count);
  return Status::kDone;
}

}  // namespace foxhound
