#include "tools/play/players/engine_link.hpp"

#include <algorithm>
#include <filesystem>
#include <system_error>

namespace foxhound {

EngineLink::EngineLink(const PlayerSpec& spec, Patience patience)
    : spec_(spec), patience_(patience) {
  std::error_code missing;
  if (!spec.folder.empty() && !std::filesystem::is_directory(spec.folder, missing))
    throw Forfeit(Ending::kEngineFailed, "there is no folder " + in_quotes(spec.folder));
  try {
    process_.emplace(spec.command, spec.folder);
  } catch (const std::system_error& error) {
    throw Forfeit(Ending::kEngineFailed, "it cannot be started: " + error.code().message());
  }
  allow_answer();
  send(spec.speaks_ugi ? "ugi\n" : "uci\n");
  read_until(spec.speaks_ugi ? "ugiok" : "uciok", [&](auto word, std::string_view rest) {
    constexpr size_t kMostOptions = 10'000;
    constexpr size_t kLongestName = 200;
    if (word == "id" && take_word(rest) == "name")
      introduction_.name = trim(rest.substr(0, kLongestName));
    if (word == "option" && introduction_.options.size() < kMostOptions)
      introduction_.options.push_back(advertised_option(rest));
  });
}

EngineLink::~EngineLink() {
  constexpr Milliseconds kTimeToQuit{500};
  listener_ = {};
  const Clock::time_point deadline = Clock::now() + kTimeToQuit;
  if (has_failed_ || process_->write("quit\n", deadline) != ChildProcess::Status::kDone) return;
  std::string_view ignored;
  while (process_->read_line(ignored, deadline) == ChildProcess::Status::kDone) continue;
}

const EngineOption* EngineLink::find_option(std::string_view name) const {
  for (const EngineOption& option : introduction_.options) {
    if (equals_ignoring_case(option.name, name)) return &option;
  }
  return nullptr;
}

std::string EngineLink::option_command(const std::string& name, const std::string& value) const {
  const EngineOption* option = find_option(name);
  const auto refuse = [&](const std::string& cause) {
    return InputError(in_quotes(spec_.command.front()) + cause);
  };
  if (option == nullptr) throw refuse(" has no option " + in_quotes(name));
  const std::optional<int64_t> number = parse_integer(value);
  if (option->type == "spin" && (number < option->lowest || number > option->highest)) {
    throw refuse(" takes " + std::to_string(option->lowest) + " to " +
                 std::to_string(option->highest) + " for " + in_quotes(name) + ", not " +
                 in_quotes(value));
  }
  std::string text = value;
  if (option->type == "check") {
    std::ranges::transform(text, text.begin(), to_lower);
    if (text != "true" && text != "false")
      throw refuse(" takes true or false for " + in_quotes(name) + ", not " + in_quotes(value));
  }
  return "setoption name " + option->name + (text.empty() ? "" : " value " + text) + "\n";
}

void EngineLink::allow_answer() {
  deadline_ = Clock::now() + patience_.timeout;
  is_on_clock_ = false;
}

void EngineLink::allow_move(Milliseconds time) {
  deadline_ = Clock::now() + time;
  is_on_clock_ = true;
}

void EngineLink::send(std::string_view lines) {
  listener_.request_stop();  // It then ends with the answer's first bytes, and delays nothing.
  check(process_->write(lines, deadline_));
}

void EngineLink::send_and_wait(const std::string& lines) {
  allow_answer();
  send(lines + "isready\n");
  read_until("readyok", [](auto /*word*/, auto /*rest*/) {});
}

void EngineLink::listen_in_background() {
  listener_ = std::jthread([this](const std::stop_token& stop) {
    constexpr Milliseconds kPollPeriod{10};
    while (!stop.stop_requested()) {
      const ChildProcess::Status status = process_->read_ahead(Clock::now() + kPollPeriod);
      if (status != ChildProcess::Status::kDone && status != ChildProcess::Status::kTimedOut)
        return;
    }
  });
}

std::string_view EngineLink::read_line() {
  listener_ = {};
  std::string_view line;
  check(process_->read_line(line, deadline_));
  return line;
}

void EngineLink::check(ChildProcess::Status status) {
  using Status = ChildProcess::Status;
  if (status == Status::kDone) return;
  has_failed_ = true;
  if (status == Status::kTimedOut && is_on_clock_) throw Forfeit::on_time();
  throw Forfeit(Ending::kEngineFailed, status == Status::kClosed ? "it exited"
                                       : status == Status::kTimedOut
                                           ? "it did not answer in time"
                                           : "it sent a line of over 1 MiB");
}

}  // namespace foxhound
