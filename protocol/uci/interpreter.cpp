#include "protocol/uci/interpreter.hpp"

#include "eval/registry/perft_catalog.hpp"
#include "gpu/perft/gpu_perft.hpp"
#include "protocol/service/session/bench.hpp"
#include "protocol/uci/common_commands.hpp"
#include "protocol/uci/report_lines.hpp"

namespace foxhound::text {
namespace {

// Most counts are over before a GPU would be open, so `auto` takes the CPU.
std::unique_ptr<PerftCounter> open_perft(const Session& session) {
  const Rules& rules = session.game().rules();
  try {
    if (session.device().choice == DeviceChoice::kGpu) {
      const std::vector<int>& ids = session.device().gpus.ids;
      const int id = ids.empty() ? 0 : ids.front();
      auto counter = gpu::open_gpu_perft(rules, {.device_id = id});
      session.notify("perft is using " + describe_gpus({id}, counter->device_name()));
      return counter;
    }
  } catch (const gpu::GpuError& error) {
    session.notify(std::string("perft is using the CPU: ") + error.what());
  }
  return open_cpu_perft(rules, session.threads(), 0);
}

}  // namespace

Interpreter::Interpreter(Channel& channel, BlockingQueue& queue)
    : channel_(channel),
      queue_(queue),
      session_([&channel](const std::string& message) { channel.inform(message); }),
      options_(session_options(session_)) {
  options_.push_back(Option::string("Debug Log File", "", [&channel](const OptionValue& value) {
    channel.set_log_file(value.text);
  }));
}

void Interpreter::carry_out(const Request& request) {
  channel_.log_received(request.line);
  note_skipped_words(request, session_);
  if (request.is_too_long) {
    const std::string reason =
        "the line is longer than " + std::to_string(kLongestLine >> 20) + " MiB";
    channel_.inform(reason);
    if (request.verb == Verb::kPosition) session_.reject_position(reason);
    if (!request.task) return;
  }
  try {
    dispatch(request);
  } catch (const std::exception& error) {
    channel_.inform(error.what());
  }
}

void Interpreter::dispatch(const Request& request) {
  if (request.task) return run_task(*request.task);
  if (request.verb == Verb::kIsReady) session_.prepare();
  if (request.verb == Verb::kNewGame) session_.clear();
  const std::string lines = answer_common(request, session_, session_.profile(), options_);
  if (!lines.empty()) channel_.send(lines);
}

void Interpreter::run_task(Task& task) {
  // Before the task begins, since from then on `isready` is answered at once.
  if (task.kind == Task::Kind::kSearch) {
    if (task.go.is_hurried()) {
      session_.prepare_in_haste();
    } else {
      session_.prepare();
    }
  }
  for (size_t pings = queue_.begin_task(); pings > 0; --pings) {
    channel_.log_received("isready");
    channel_.send("readyok");
  }
  for (const std::string& warning : task.go.warnings) channel_.inform(warning);

  std::string last_lines(task.kind == Task::Kind::kBench ? "" : kNoBestMove);
  try {
    switch (task.kind) {
      case Task::Kind::kSearch: last_lines = search(task); break;
      case Task::Kind::kPerft: last_lines = count_leaves(task); break;
      case Task::Kind::kBench: last_lines = bench(task); break;
    }
  } catch (const std::exception& error) {
    channel_.inform(error.what());
  }
  if (task.kind == Task::Kind::kSearch && !channel_.has_failed()) queue_.wait_while_held(task);
  last_task_end_ = Clock::now();
  queue_.end_task();
  if (!last_lines.empty()) channel_.send(last_lines);
}

std::string Interpreter::search(Task& task) {
  const GameRecord& game = session_.position();
  Warnings warnings;
  SearchLimits limits = limits_of(task.go, game, warnings);
  for (const std::string& warning : warnings) channel_.inform(warning);
  if (task.go.is_bounded()) session_.consult_book(limits);
  // A `go` that waited behind another gets all of its time.
  start_clock(limits, std::max(task.received, last_task_end_));

  const auto show = [&](const SearchReport& report) {
    channel_.send(info_lines(report, session_));
    if (channel_.has_failed()) task.signals.stop = true;
  };
  const SearchReport report = session_.search(limits, task.signals, show);
  if (task.is_held()) show(report);
  return answer_lines(report, session_);
}

std::string Interpreter::count_leaves(const Task& task) {
  const GameRecord& game = session_.position();
  const auto counter = open_perft(session_);
  const std::optional<PerftResult> result = perft(*counter, game.state(), task.go.perft.value_or(0),
                                                  {.divide = true, .watch = {&task.signals.stop}});
  if (!result) return "info string perft was stopped, so there is no count";
  return perft_lines(*result, game, session_.play_settings().style);
}

std::string Interpreter::bench(Task& task) {
  const std::optional<NodeRate> rate =
      run_bench(session_.game(), session_.profile(), {}, task.signals,
                [this](const std::string& line) { channel_.inform(line); });
  return rate ? rate->bench_line() : "info string bench was stopped, so there is no count";
}

}  // namespace foxhound::text
