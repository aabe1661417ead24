#include "protocol/service/analysis/batch_run.hpp"

#include "book/io/bytes.hpp"
#include "engine/search/jobs/cpu_runner.hpp"
#include "eval/registry/catalog.hpp"
#include "protocol/service/reporting/log.hpp"

namespace foxhound {
namespace {

// A job ends by its nodes, on any device, so a time becomes the nodes that one thread searches in
// it.
uint64_t nodes_in_time(Milliseconds time, const GameModule& game, const Profile& profile) {
  constexpr Milliseconds kLongEnough{60};
  constexpr uint64_t kMostProbeNodes = uint64_t{1} << 24;
  const std::unique_ptr<JobRunner> thread = open_cpu_runner(game, {profile}, 1);
  Job probe;
  probe.state = game.rules().start();
  for (probe.node_limit = 16;; probe.node_limit *= 2) {
    const Clock::time_point start = Clock::now();
    JobResult result;
    for (thread->try_submit(probe); !thread->try_collect(result);) thread->wait();
    const std::chrono::duration<double> used = Clock::now() - start;
    if (used >= kLongEnough || probe.node_limit >= kMostProbeNodes)
      return static_cast<uint64_t>(static_cast<double>(result.nodes) * (time / used)) + 1;
  }
}

std::string counted(uint64_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

std::string describe_records(const AnalysisTotals& totals) {
  return (totals.games > 0 ? counted(totals.games, "game") + ", " : "") +
         counted(totals.positions, "position") +
         (totals.bad_records > 0 ? ", " + counted(totals.bad_records, "bad record") : "");
}

std::string describe_work(const AnalysisTotals& totals, Clock::time_point start) {
  const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return describe_records(totals) + ", " + std::to_string(totals.nodes) + " nodes, " +
         with_decimals(seconds, 3) + " seconds, " +
         with_decimals(static_cast<double>(totals.nodes) / seconds, 0) + " nodes/s";
}

std::string describe_gpu_work(const gpu::BatchCounts& counts) {
  std::string text;
  if (counts.lookups > 0) {
    const double share =
        static_cast<double>(counts.served_lookups) / static_cast<double>(counts.lookups);
    text = "; service warps served " + with_decimals(100 * share, 1) + "% of " +
           counted(counts.lookups, "lookup");
  }
  if (counts.cpu_jobs > 0)
    text += "; the CPU did " + std::to_string(counts.cpu_jobs) + " of the searches";
  return text;
}

}  // namespace

BatchRun::BatchRun(const BatchSettings& settings, Plan plan)
    : settings_(settings),
      plan_(std::move(plan)),
      feed_([&](std::stop_token stop) { return open_file(settings.input, std::move(stop)); },
            settings.game->rules(), plan_.positions),
      profile_(load_profile(*settings.game, settings.eval_file)),
      search_(settings.search) {
  std::vector<std::string> outputs = plan_.other_outputs;
  if (!settings.output.empty()) {
    for (const char* ending : {"", ResumableOutput::kStateEnding, ResumableOutput::kJournalEnding})
      outputs.push_back(settings.output + ending);
  }
  check_outputs({settings.input, settings.eval_file}, outputs);
  if (settings.syzygy) tables_ = open_required_tables(*settings.syzygy, settings.game->rules());
  search_.tablebase = tables_.tablebase.get();
  if (!settings.output.empty()) open_output();
  if (settings.move_time) {
    uint64_t own_nodes = 0;
    uint64_t& nodes = output_ ? output_->timed_nodes() : own_nodes;
    if (nodes == 0) nodes = nodes_in_time(*settings.move_time, *settings.game, profile_);
    search_.pattern.node_limit = lesser(search_.pattern.node_limit, nodes);
  }
  sinks_.write = [this](const OutputBatch& batch) { write(batch); };
  sinks_.warn = [](int64_t line, const std::string& message) {
    log_warning("line " + std::to_string(line) + ": " + message);
  };
  sinks_.progress = [this](const AnalysisTotals& totals, uint64_t searches) {
    const auto time = std::chrono::floor<std::chrono::seconds>(Clock::now() - start_);
    settings_.show_progress(describe_records(totals) + " done; " + std::to_string(searches) +
                            " searches in " + std::to_string(time.count()) + " s");
  };
  // Each write saves the state twice.
  if (output_) sinks_.between_writes = Milliseconds(200);
}

// All that decides the output, which the device and the threads do not.
RunIdentity BatchRun::identity() const {
  const Job& job = settings_.search.pattern;
  const std::span weights =
      profile_.weights ? std::span(*profile_.weights) : std::span<const WeightBlock>();
  const std::string_view net(reinterpret_cast<const char*>(weights.data()), weights.size_bytes());
  RunIdentity identity = {
      {"release", FOXHOUND_VERSION},
      {"game", std::string(settings_.game->rules().name())},
      {"search", std::to_string(static_cast<int>(job.kind))},
      {"nodes", std::to_string(job.node_limit)},
      {"depth", std::to_string(plies(job.depth))},
      {"movetime", std::to_string(settings_.move_time.value_or(Milliseconds(0)).count())},
      {"width", std::to_string(job.selectivity.width)},
      {"lines", std::to_string(settings_.search.lines)},
      {"format", std::string(kOutputFormatNames[static_cast<int>(settings_.format)])},
      {"eval-file", std::to_string(checksum(net))},
      {"syzygy", tables_.summary},
      {"command", plan_.take_journal ? "review" : "analyze"}};
  identity.insert(identity.end(), plan_.identity.begin(), plan_.identity.end());
  return identity;
}

void BatchRun::open_output() {
  output_.emplace(settings_.output, identity(), plan_.take_journal != nullptr);
  earlier_ = output_->resume(feed_, settings_.eval_file == "default");
  if (!output_->has_begun()) return;
  plan_.beginning.clear();
  if (plan_.take_journal) output_->read_journal(plan_.take_journal);
  has_work_ = feed_.has_more();
  if (has_work_) log_note("resuming after " + describe_records(earlier_));
}

JobRunner& BatchRun::open_runner(const Job& largest_job) {
  runner_ = settings_.open_runner(profile_, largest_job);
  return *runner_.jobs;
}

void BatchRun::write(const OutputBatch& batch) {
  const std::string text = std::exchange(plan_.beginning, {}) + batch.text;
  if (output_) {
    output_->write(text, batch.journal, batch.totals);
  } else {
    settings_.print(text);
  }
  if (plan_.take_journal) plan_.take_journal(batch.journal);
}

BatchReport BatchRun::finish(const AnalysisTotals& totals, const std::string& ending) {
  settings_.show_progress("");
  const bool is_empty = earlier_.positions + earlier_.bad_records + earlier_.games +
                            totals.positions + totals.bad_records + totals.games ==
                        0;
  // A file that is no use at all leaves no output.
  if (is_empty) feed_.check_ending();
  if (!plan_.beginning.empty()) write({});
  if (output_) {
    output_->finish(ending);
  } else {
    settings_.print(ending);
  }
  feed_.check_ending();
  if (is_empty) log_warning("the input holds no position");
  const uint64_t bad_records = earlier_.bad_records + totals.bad_records;
  if (!has_work_)
    return {bad_records,
            in_quotes(settings_.output) + " is finished: " + describe_records(earlier_)};
  return {bad_records, describe_work(totals, start_) + " on " + runner_.used().description +
                           describe_gpu_work(runner_.gpu_counts().value_or(gpu::BatchCounts{}))};
}

}  // namespace foxhound
