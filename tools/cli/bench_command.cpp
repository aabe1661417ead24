#include <limits>

#include "engine/search/jobs/cpu_runner.hpp"
#include "eval/registry/bench_positions.hpp"
#include "protocol/service/reporting/log.hpp"
#include "protocol/service/session/bench.hpp"
#include "tools/cli/batch_bench.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/runner_choice.hpp"

namespace foxhound::cli {
namespace {

constexpr Flag kBatchBenchFlags[] = {
    {"positions", "N", "Batch: how many positions (default: 100000)"},
    {"nodes", "N",
     "Batch: nodes for each selective search (default: 5000, unless --depth is given)"},
    kSearchFlag,
    {"check", "", "Batch: repeat every job on the CPU, and exit with 1 if a result differs"},
    {"no-service-lookups", "", "Batch: the GPU's compute warps do their own hash lookups"},
    kSeedFlag,
    kGpuIdsFlag,
};

int run_fixed_bench(const Arguments& arguments) {
  for (const Flag& flag : kBatchBenchFlags) {
    if (!arguments.has(flag.name)) continue;
    throw InputError("--" + std::string(flag.name) + " needs --batch or --device gpu");
  }
  const bool json = arguments.has(kJsonFlag.name);
  const BenchOptions options{
      .depth = arguments.integer("depth", 1, plies(Depth::kMax)),
      .threads = arguments.has(kThreadsFlag.name) ? chosen_threads(arguments) : 1};
  const auto show = [json](const std::string& line) {
    if (!json) print_line(line);
  };
  const NodeRate rate =
      run_bench(chosen_game(arguments), chosen_profile(arguments), options, SearchSignals{}, show)
          .value_or(NodeRate{});
  print_line(json ? "{" + rate.json_members("cpu") + "}" : rate.bench_line());
  return kExitOk;
}

Job bench_job(const Arguments& arguments) {
  constexpr int kDefaultNodes = 5000;
  constexpr int kDefaultMinimaxDepth = 3;
  Job job;
  job.kind = chosen_job_kind(arguments);
  const auto depth = arguments.integer("depth", 1, plies(kJobMaxDepth));
  const auto nodes = arguments.integer("nodes", 1, std::numeric_limits<int64_t>::max());
  if (job.kind == JobKind::kSelective) {
    if (depth) job.depth = Depth(*depth);
    if (nodes || !depth) job.node_limit = nodes.value_or(kDefaultNodes);
    return job;
  }
  if (nodes) throw InputError("--nodes applies only to selective searches");
  if (depth && job.kind != JobKind::kMinimax) {
    throw InputError("--depth applies only to selective and minimax searches");
  }
  job.depth = Depth(job.kind == JobKind::kMinimax ? depth.value_or(kDefaultMinimaxDepth) : 0);
  return job;
}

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

using NamedCounts = std::vector<std::pair<std::string, uint64_t>>;

void print_batch_result(const ChosenRunner& runner, const NodeRate& rate, const NamedCounts& counts,
                        bool json) {
  if (json) {
    print("{" + rate.json_members(runner.gpu != nullptr ? "gpu" : "cpu"));
    for (const auto& [name, count] : counts) print(",\"" + name + "\":" + std::to_string(count));
    print_line("}");
    return;
  }
  print_line("device: " + runner.description);
  print_line("seconds: " + std::to_string(rate.time.count()));
  for (const auto& [name, count] : counts) print_line(name + ": " + std::to_string(count));
  print_line(rate.bench_line());
}

int run_batch_bench(const Arguments& arguments) {
  constexpr int kDefaultPositions = 100'000;
  constexpr int kMostPositions = 10'000'000;
  const GameModule& game = chosen_game(arguments);
  const std::vector<Profile> profiles{chosen_profile(arguments)};
  const Job job = bench_job(arguments);
  const auto count = arguments.integer("positions", 1, kMostPositions).value_or(kDefaultPositions);
  const ChosenRunner runner =
      open_chosen_runner(arguments, profiles, job, !arguments.has("no-service-lookups"));
  const auto positions = playout_positions(game.rules(), count, chosen_seed(arguments));

  const TimedBatch batch = run_timed_batch(*runner.jobs, job, positions);
  NamedCounts counts{{"positions", positions.size()}};
  if (runner.gpu != nullptr) {
    const gpu::BatchCounts on_gpu = runner.gpu->counts();
    counts.emplace_back("lookups", on_gpu.lookups);
    counts.emplace_back("served_lookups", on_gpu.served_lookups);
    counts.emplace_back("cpu_jobs", on_gpu.cpu_jobs);
  }
  size_t differences = 0;
  if (arguments.has("check")) {
    const auto reference = open_cpu_runner(game, profiles, chosen_threads(arguments));
    differences = count_differences(game.rules(), positions, batch,
                                    run_timed_batch(*reference, job, positions));
    counts.emplace_back("differences", differences);
  }
  print_batch_result(runner, batch.rate, counts, arguments.has(kJsonFlag.name));
  return differences == 0 ? kExitOk : kExitCheckFailed;
}

int run_any_bench(const Arguments& arguments) {
  const bool is_batch = arguments.has("batch") || (arguments.has(kDeviceFlag.name) &&
                                                   chosen_device(arguments) != DeviceChoice::kCpu);
  return is_batch ? run_batch_bench(arguments) : run_fixed_bench(arguments);
}

}  // namespace

Command bench_command() {
  std::vector<Flag> flags{
      kGameFlag,
      kEvalFileFlag,
      {"depth", "N", "Search to this depth"},
      {"threads", "N", "CPU threads (default: 1, or all cores for a batch)"},
      kJsonFlag,
      {"batch", "", "Time a batch of small searches instead"},
      {"device", "DEVICE", "cpu (default); gpu and auto (default with --batch) imply --batch"}};
  flags.insert(flags.end(), std::begin(kBatchBenchFlags), std::end(kBatchBenchFlags));
  return {"bench", "Measure search speed on a fixed set of positions", "", flags, run_any_bench};
}

}  // namespace foxhound::cli
