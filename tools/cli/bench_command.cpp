#include <limits>

#include "protocol/service/session/bench.hpp"
#include "tools/bench/batch_bench.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"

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

Summary rate_json(const NodeRate& rate, bool is_gpu) {
  Summary json(true);
  json.word("device", is_gpu ? "gpu" : "cpu").real("seconds", rate.time.count(), 6);
  return json.count("nodes", rate.nodes).count("nps", rate.per_second());
}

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
  json ? rate_json(rate, false).print() : print_line(rate.bench_line());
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

int run_batch_bench(const Arguments& arguments) {
  constexpr int kDefaultPositions = 100'000;
  constexpr int kMostPositions = 10'000'000;
  const BatchBenchReport report = bench_batch(
      {.game = chosen_game(arguments),
       .profile = chosen_profile(arguments),
       .job = bench_job(arguments),
       .positions = arguments.integer("positions", 1, kMostPositions).value_or(kDefaultPositions),
       .seed = chosen_seed(arguments),
       .device = chosen_devices(arguments),
       .service_lookups = !arguments.has("no-service-lookups"),
       .checks = arguments.has("check")});
  const bool json = arguments.has(kJsonFlag.name);
  Summary summary = json ? rate_json(report.rate, report.is_gpu) : Summary(false);
  if (!json) summary.word("device", report.device).real("seconds", report.rate.time.count(), 6);
  for (const auto& [name, count] : report.counts) summary.count(name, count);
  summary.print();
  if (!json) print_line(report.rate.bench_line());
  return report.agrees ? kExitOk : kExitCheckFailed;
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
