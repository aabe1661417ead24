#include "protocol/server/dialogue.hpp"

#include "protocol/uci/common_commands.hpp"

namespace foxhound::server {
namespace {

using text::Verb;

size_t memory_of(const text::Request& request) {
  return sizeof request + request.line.size() + (request.task ? sizeof(text::Task) : 0);
}

// Front ends set these as a matter of course, so each gets a reason rather than "no such option".
void add_refused_options(std::vector<Option>& options) {
  for (const char* name :
       {"Threads", "Hash", "Clear Hash", "EvalFile", "Personality", "OwnBook", "BookFile",
        "SyzygyPath", "Device", "GpuMode", "GpuIds", "GpuShare", "GpuHash", "Debug Log File"}) {
    options.push_back(Option::button(name, [](const OptionValue& /*value*/) {
      throw InputError("a client of the server cannot set it");
    }));
  }
}

}  // namespace

Dialogue::Dialogue(Services& services, Link& link)
    : services_(services),
      link_(link),
      setup_([&link](const std::string& message) { link.send(text::info_string(message)); }),
      player_(services.new_player()) {}

template <class Visit>
void Dialogue::for_each_task(Visit visit) {
  if (search_) visit(search_->task());
  for (text::Request& request : waiting_) {
    if (request.task) visit(*request.task);
  }
}

void Dialogue::receive(std::string_view line) {
  if (has_input_ended_) return;
  std::optional<text::Request> request = text::parse_request(line);
  if (!request) return;
  if (!act_at_once(*request)) {
    waiting_bytes_ += memory_of(*request);
    waiting_.push_back(std::move(*request));
  }
  advance();
  if (waiting_bytes_ > kMostWaitingKib << 10)
    refuse("more than " + std::to_string(kMostWaitingKib) + " KiB of commands are waiting");
}

bool Dialogue::act_at_once(const text::Request& request) {
  switch (request.verb) {
    case Verb::kIsReady:
      if (!search_ || search_->task().signals.stop) return false;
      link_.send("readyok");
      return true;
    case Verb::kPonderHit:
      for_each_task([](text::Task& task) { task.signals.pondering = false; });
      return true;
    case Verb::kQuit: has_input_ended_ = true; [[fallthrough]];
    case Verb::kStop:
      for_each_task([](text::Task& task) { task.signals.stop = true; });
      return true;
    default: return false;
  }
}

void Dialogue::advance() {
  // Then the thread's other clients get a turn.
  constexpr int kCommandsATurn = 8;
  for (int done = 0; !is_closed_; ++done) {
    if (search_ && !search_->advance()) return;
    search_.reset();
    if (waiting_.empty()) break;
    if (link_.is_backed_up()) return;
    if (done == kCommandsATurn) return link_.wake_at(Clock::now());
    const text::Request request = std::move(waiting_.front());
    waiting_.pop_front();
    waiting_bytes_ -= memory_of(request);
    carry_out(request);
  }
  if (has_input_ended_ && !std::exchange(is_closed_, true)) link_.close();
}

void Dialogue::carry_out(const text::Request& request) {
  text::note_skipped_words(request, setup_);
  if (request.verb == Verb::kBench) return setup_.notify("the server does not run bench");
  if (request.verb == Verb::kNewGame) player_ = services_.new_player();
  if (request.task) {
    search_ = std::make_unique<RemoteSearch>(services_, link_, setup_, request.task, player_);
    if (request.task->signals.stop) return;
    const size_t pings = std::erase_if(waiting_, [this](const text::Request& later) {
      return later.verb == Verb::kIsReady && (waiting_bytes_ -= memory_of(later), true);
    });
    for (size_t i = 0; i < pings; ++i) link_.send("readyok");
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
  if (std::exchange(has_input_ended_, true)) return;
  for_each_task([](text::Task& task) {
    if (task.is_unbounded()) task.signals.stop = true;
  });
  // Only a write shows whether the client still listens, or has left.
  if (search_) setup_.notify("the input has ended");
  advance();
}

void Dialogue::wind_down() {
  if (is_closed_) return;
  setup_.notify("the server is shutting down, and takes no more commands");
  has_input_ended_ = true;
  waiting_.clear();
  if (search_ && search_->task().is_unbounded()) search_->task().signals.stop = true;
  advance();
}

void Dialogue::refuse(const std::string& reason) {
  if (std::exchange(is_closed_, true)) return;
  has_input_ended_ = true;
  ++services_.metrics().refusals;
  search_.reset();
  waiting_.clear();
  setup_.notify("refused: " + reason);
  link_.close();
}

}  // namespace foxhound::server
