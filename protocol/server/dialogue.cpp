#include "protocol/server/dialogue.hpp"

#include "protocol/uci/common_commands.hpp"

namespace foxhound::server {
namespace {

using text::Verb;

// Front ends set these as a matter of course, so each gets a reason rather than "no such option".
void add_refused_options(std::vector<Option>& options) {
  const auto refuse = [&](std::string_view name) {
    options.push_back(Option::button(name, [](const OptionValue& /*value*/) {
      throw InputError("a client of the server cannot set it");
    }));
  };
  for (const char* name :
       {"Threads", "Hash", "Clear Hash", "EvalFile", "Personality", "OwnBook", "BookFile",
        "SyzygyPath", "SyzygyProbeLimit", "SyzygyProbeDepth", "Syzygy50MoveRule", "Device",
        "GpuMode", "GpuIds", "GpuShare", "GpuHash", "Debug Log File"})
    refuse(name);
  if (!kIsTuningBuild) return;
  for (const TunableInfo& tunable : kTunableList) refuse(tunable.name);
}

}  // namespace

Dialogue::Dialogue(Services& services, Link& link)
    : services_(services),
      link_(link),
      setup_([&link](const std::string& message) { link.send(text::info_string(message)); }),
      player_(services.new_player()) {}

void Dialogue::receive(std::string_view line) {
  if (queue_.has_input_ended()) return;
  std::optional<text::Request> request = text::parse_request(line);
  if (!request) return;
  // Nobody is left to read a count.
  if (request->verb == Verb::kQuit) queue_.stop(text::Task::Kind::kPerft);
  if (queue_.receive(std::move(*request))) link_.send("readyok");
  advance();
  if (queue_.waiting_bytes() > kMostWaitingKib << 10)
    refuse("more than " + std::to_string(kMostWaitingKib) + " KiB of commands are waiting");
}

void Dialogue::advance() {
  // Then the thread's other clients get a turn.
  constexpr int kCommandsATurn = 8;
  for (int done = 0; !is_closed_; ++done) {
    if (search_) {
      if (!search_->advance()) return;
      search_.reset();
      queue_.end_task();
    }
    if (!queue_.has_waiting()) break;
    if (link_.is_backed_up()) return;
    if (done == kCommandsATurn) return link_.wake_at(Clock::now());
    carry_out(queue_.pop());
  }
  if (queue_.has_input_ended() && !std::exchange(is_closed_, true)) link_.close();
}

void Dialogue::carry_out(const text::Request& request) {
  text::note_skipped_words(request, setup_);
  if (request.verb == Verb::kBench) {
    queue_.end_task();
    return setup_.notify("the server does not run bench");
  }
  if (request.verb == Verb::kNewGame) player_ = services_.new_player();
  if (request.task) {
    search_ = std::make_unique<RemoteSearch>(services_, link_, setup_, request.task, player_);
    for (size_t pings = queue_.begin_task(); pings > 0; --pings) link_.send("readyok");
    return;
  }
  // Made when needed, as they would outweigh the rest of a connection.
  std::vector<Option> options;
  if (request.verb == Verb::kUci || request.verb == Verb::kUgi || request.verb == Verb::kSetOption)
    options = setup_options(setup_);
  if (request.verb == Verb::kSetOption) add_refused_options(options);
  try {
    const std::string lines =
        answer_common(request, setup_, services_.profile(setup_.game()), options);
    if (!lines.empty()) link_.send(lines);
  } catch (const InputError& error) {
    setup_.notify(error.what());
  }
}

void Dialogue::end_input() {
  if (queue_.has_input_ended()) return;
  queue_.end_input();
  // Only a write shows whether the client still listens, or has left.
  if (search_) setup_.notify("the input has ended");
  advance();
}

void Dialogue::wind_down() {
  if (is_closed_) return;
  setup_.notify("the server is shutting down, and takes no more commands");
  queue_.drop_waiting();
  queue_.end_input();
  advance();
}

void Dialogue::refuse(const std::string& reason) {
  if (std::exchange(is_closed_, true)) return;
  queue_.drop_waiting();
  queue_.end_input();
  ++services_.metrics().refusals;
  search_.reset();
  setup_.notify("refused: " + reason);
  link_.close();
}

}  // namespace foxhound::server
