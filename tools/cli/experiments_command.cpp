#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/experiments/experiments.hpp"

namespace foxhound::cli {
namespace {

int run_experiments_command(const Arguments& arguments) {
  const ExperimentSettings settings{
      chosen_gpu_id(arguments),
      {chosen_threads(arguments), arguments.real("cpu-seconds", 0.001, 1e6).value_or(1),
       arguments.has("small")},
      arguments.text("plot")};
  return run_experiments(settings, print_line_at_once) ? kExitOk : kExitCheckFailed;
}

}  // namespace

Command experiments_command() {
  return {"experiments",
          "Repeat the published GPU search experiments, against the CPU",
          "",
          {{"plot", "FILE", "Draw the results as SVG"},
           {"cpu-seconds", "S", "The longest that the CPU works on each (default: 1)"},
           {"small", "", "Tiny sizes, to check the results alone"},
           kGpuIdFlag,
           kThreadsFlag},
          run_experiments_command};
}

}  // namespace foxhound::cli
