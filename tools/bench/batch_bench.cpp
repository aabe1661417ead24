#include "tools/bench/batch_bench.hpp"

#include <algorithm>

#include "engine/search/jobs/cpu_runner.hpp"
#include "engine/search/jobs/limits.hpp"
#include "eval/registry/bench_positions.hpp"
#include "protocol/service/devices/chosen_runner.hpp"
#include "protocol/service/reporting/log.hpp"

namespace foxhound {
namespace {

// Names the first few on standard error.
size_t count_differences(const Rules& rules, std::span<const PackedState> positions,
                         const TimedBatch& found, const TimedBatch& expected) {
  constexpr size_t kMostNamed = 20;
  size_t count = 0;
  for (size_t job = 0; job < positions.size(); ++job) {
    const std::string difference = describe_difference(found.results[job], expected.results[job]);
    if (difference.empty() || ++count > kMostNamed) continue;
    log_error(rules.format_position(positions[job]) + ": " + difference + " on the CPU");
  }
  return count;
}

}  // namespace

TimedBatch run_timed_batch(JobRunner& runner, const Job& pattern,
                           std::span<const PackedState> positions) {
  TimedBatch batch{std::vector<JobResult>(positions.size()), {}};
  Job job = pattern;
  size_t submitted = 0;
  size_t collected = 0;
  const Clock::time_point start = Clock::now();
  while (collected < positions.size()) {
    for (; submitted < positions.size(); ++submitted) {
      job.id = submitted;
      job.state = positions[submitted];
      if (!runner.try_submit(job)) break;
    }
    const size_t collected_before = collected;
    for (JobResult result{}; runner.try_collect(result); ++collected) {
      batch.results.at(result.id) = result;
      batch.rate.nodes += result.nodes;
    }
    if (collected == collected_before) runner.wait();
  }
  batch.rate.time = Clock::now() - start;
  return batch;
}

std::string describe_difference(const JobResult& found, const JobResult& expected) {
  std::string parts;
  const auto add = [&parts](const std::string& part) {
    parts += (parts.empty() ? "" : ", ") + part;
  };
  const auto compare = [&add](const std::string& name, auto one, auto other) {
    if (one != other) add(name + " " + std::to_string(one) + " against " + std::to_string(other));
  };
  compare("score", points(found.score), points(expected.score));
  compare("bound", static_cast<int>(found.bound), static_cast<int>(expected.bound));
  compare("depth", plies(found.depth), plies(expected.depth));
  compare("nodes", found.nodes, expected.nodes);
  if (!std::ranges::equal(found.moves(), expected.moves())) add("another line");
  return parts;
}

BatchBenchReport bench_batch(const BatchBenchSettings& settings) {
  const GameModule& game = settings.game;
  const ChosenRunner runner = open_runner_on(settings.device, game, {settings.profile},
                                             settings.job, settings.service_lookups);
  const auto positions = playout_positions(game.rules(), settings.positions, settings.seed);
  const TimedBatch batch = run_timed_batch(*runner.jobs, settings.job, positions);
  const DevicesUsed used = runner.used();
  BatchBenchReport report{
      used.description, used.has_gpu, batch.rate, {{"positions", positions.size()}}};
  if (const std::optional<gpu::BatchCounts> on_gpu = runner.gpu_counts()) {
    report.counts.emplace_back("lookups", on_gpu->lookups);
    report.counts.emplace_back("served_lookups", on_gpu->served_lookups);
    report.counts.emplace_back("cpu_jobs", on_gpu->cpu_jobs);
  }
  if (settings.checks) {
    const auto reference = open_cpu_runner(game, {settings.profile}, settings.device.threads);
    const size_t differences = count_differences(
        game.rules(), positions, batch, run_timed_batch(*reference, settings.job, positions));
    report.counts.emplace_back("differences", differences);
    report.agrees = differences == 0;
  }
  return report;
}

}  // namespace foxhound
