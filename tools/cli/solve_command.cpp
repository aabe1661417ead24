#include "engine/core/stopwatch.hpp"
#include "eval/registry/solver_catalog.hpp"
#include "protocol/service/reporting/log.hpp"
#include "protocol/service/solve/solving.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"

namespace foxhound::cli {
namespace {

SolveSettings solve_settings(const Arguments& arguments) {
  constexpr int64_t kMostMib = 1 << 17;
  SolveSettings settings;
  settings.input = arguments.operands().empty() ? "-" : arguments.operands().front();
  settings.rules = &chosen_game(arguments).rules();
  settings.scores_all_moves = arguments.has("all-moves");
  settings.threads = chosen_threads(arguments);
  settings.table_mib = arguments.integer("hash", kLeastSolverTableMib, kMostMib);
  gpu::GpuSolverOptions options{.device_id = chosen_gpu_id(arguments)};
  if (settings.table_mib) options.table_bytes = *settings.table_mib << 20;
  // A GPU answers a batch at a time, so `auto` leaves it out of a dialogue on standard input.
  settings.open_gpu = [device = chosen_single_device(arguments), settings, options] {
    return open_chosen_gpu(device, settings.input != "-",
                           [&] { return gpu::open_gpu_solver(*settings.rules, options); });
  };
  settings.print = print_at_once;
  return settings;
}

int run_solve(const Arguments& arguments) {
  const RunTimer timer;
  const SolvingTotals totals = solve_file(solve_settings(arguments));
  log_note(std::to_string(totals.positions) + " solved, " + std::to_string(totals.bad_records) +
           " bad, " + std::to_string(totals.nodes) + " nodes, " +
           with_decimals(timer.seconds(), 3) + " seconds");
  return totals.bad_records == 0 ? kExitOk : kExitCheckFailed;
}

}  // namespace

Command solve_command() {
  return {
      "solve", "Find the exact value of each position of a file, or of standard input", "[FILE]",
      with_device_flags(
          kGpuIdFlag, {kGameFlag,
                       {"all-moves", "", "Also give the exact value of every move"},
                       {"hash", "MiB", "Each thread's table (default: 64), or the GPU's (8192)"}}),
      run_solve};
}

}  // namespace foxhound::cli
