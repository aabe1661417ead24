#include "eval/registry/solver_catalog.hpp"
#include "protocol/service/reporting/log.hpp"
#include "protocol/service/solve/solving.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/summary.hpp"
#include "tools/play/games/run_timer.hpp"

namespace foxhound::cli {
namespace {

using Solvers = std::vector<std::unique_ptr<Solver>>;

std::optional<int64_t> solver_table_mib(const Arguments& arguments) {
  constexpr int64_t kMostMib = 1 << 17;
  return arguments.integer("hash", kLeastSolverTableMib, kMostMib);
}

Solvers open_solvers(const Arguments& arguments, int64_t mib) {
  Solvers solvers(chosen_threads(arguments));
  try {
    for (auto& solver : solvers) solver = open_solver(chosen_game(arguments).rules(), mib);
  } catch (const std::bad_alloc&) {
    throw InputError("--hash: this machine cannot provide " + std::to_string(mib) +
                     " MiB for each thread");
  }
  return solvers;
}

// A GPU answers a batch at a time, so `auto` leaves it out of a dialogue on standard input.
std::unique_ptr<gpu::GpuSolver> open_chosen_gpu_solver(const Arguments& arguments, bool has_file) {
  const Rules& rules = chosen_game(arguments).rules();
  check_solvable(rules);
  gpu::GpuSolverOptions options{.device_id = chosen_gpu_id(arguments)};
  if (const auto mib = solver_table_mib(arguments)) options.table_bytes = *mib << 20;
  return open_chosen_gpu(chosen_single_device(arguments), has_file,
                         [&] { return gpu::open_gpu_solver(rules, options); });
}

int run_solve(const Arguments& arguments) {
  constexpr int64_t kDefaultMib = 64;
  const RunTimer timer;
  const Rules& rules = chosen_game(arguments).rules();
  const std::string path = arguments.operands().empty() ? "-" : arguments.operands().front();
  LineReader lines(path);
  const auto gpu = open_chosen_gpu_solver(arguments, path != "-");
  Solvers solvers;
  if (!gpu) solvers = open_solvers(arguments, solver_table_mib(arguments).value_or(kDefaultMib));
  const auto after_fault = [&](const gpu::GpuError& error) -> const Solvers& {
    log_warning(std::string("the GPU failed (") + error.what() + "); going on with the CPU");
    return solvers = open_solvers(arguments, kDefaultMib);
  };
  const SolutionWriter write = [](std::string_view json) {
    print(json);
    flush_output();
  };
  const SolvingTotals totals = gpu ? solve_positions(lines, rules, {*gpu, after_fault}, write)
                                   : solve_positions(lines, rules, solvers, write);
  uint64_t nodes = gpu ? gpu->nodes() : 0;
  for (const auto& solver : solvers) nodes += solver->nodes();
  if (totals.positions + totals.bad_records == 0) log_warning("the input holds no position");
  log_note(std::to_string(totals.positions) + " solved, " + std::to_string(totals.bad_records) +
           " bad, " + std::to_string(nodes) + " nodes, " + with_decimals(timer.seconds(), 3) +
           " seconds");
  return totals.bad_records == 0 ? kExitOk : kExitCheckFailed;
}

}  // namespace

Command solve_command() {
  return {"solve",
          "Find the exact value of each position of a file, or of standard input",
          "[FILE]",
          {kGameFlag,
           {"hash", "MiB", "Each thread's table (default: 64), or the GPU's (8192)"},
           kDeviceFlag,
           kGpuIdFlag,
           kThreadsFlag},
          run_solve};
}

}  // namespace foxhound::cli
