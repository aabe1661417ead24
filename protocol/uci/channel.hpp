#pragma once

#include <atomic>
#include <exception>
#include <fstream>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

#include "engine/search/jobs/limits.hpp"

namespace foxhound::text {

// The engine's side of a conversation: whole lines out, and the debug log. Any thread may call it.
class Channel {
 public:
  // Delivers text at once. It may throw.
  using Writer = std::function<void(std::string_view text)>;

  explicit Channel(Writer writer) : writer_(std::move(writer)) {}

  // `lines` has no final line feed. After the writer has thrown, nothing more is sent.
  void send(std::string_view lines);
  // Sends one `info string` line, whatever the message holds.
  void inform(std::string_view message);

  bool has_failed() const { return has_failed_; }
  // Throws what the writer threw, if anything.
  void rethrow_failure() const;

  // Appends both sides' lines to the file from now on; "" ends that. Throws InputError.
  void set_log_file(const std::string& path);
  void log_received(std::string_view line);

 private:
  void write(std::string_view lines);
  void log(std::string_view direction, std::string_view lines);

  Writer writer_;
  std::mutex mutex_;
  std::exception_ptr failure_;
  std::atomic<bool> has_failed_{false};
  std::ofstream log_;
  Clock::time_point opened_ = Clock::now();
};

}  // namespace foxhound::text
