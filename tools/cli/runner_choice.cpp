#include "tools/cli/runner_choice.hpp"

#include "engine/search/jobs/cpu_runner.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cluster/leader.hpp"

namespace foxhound::cli {
namespace {

ChosenRunner runner_on_cpu(const GameModule& game, const std::vector<Profile>& profiles,
                           int threads) {
  return {open_cpu_runner(game, profiles, threads), nullptr, false, describe_cpu(threads)};
}

ChosenRunner runner_on_gpu(const GameModule& game, const std::vector<Profile>& profiles,
                           const gpu::BatchOptions& options) {
  auto runner = gpu::open_batch_runner(game, profiles, options, log_warning);
  ChosenRunner chosen;
  chosen.gpu = runner.get();
  chosen.is_gpu = true;
  chosen.description = describe_gpus(options.devices.ids, runner->device_name());
  chosen.jobs = std::move(runner);
  return chosen;
}

}  // namespace

ChosenRunner open_chosen_runner(const Arguments& arguments, const std::vector<Profile>& profiles,
                                const Job& largest_job, bool service_lookups) {
  const GameModule& game = chosen_game(arguments);
  if (game.search_style().is_monte_carlo && largest_job.kind == JobKind::kMinimax)
    throw InputError("--search minimax does not apply to Go, which is searched by playouts");
  if (arguments.leader == nullptr)
    return open_runner_for(game, arguments, profiles, largest_job, service_lookups);
  auto jobs = arguments.leader->open_runner(profiles.front(), largest_job);
  return {std::move(jobs), nullptr, arguments.leader->has_gpu(), arguments.leader->description()};
}

ChosenRunner open_runner_for(const GameModule& game, const Arguments& arguments,
                             const std::vector<Profile>& profiles, const Job& largest_job,
                             bool service_lookups) {
  const DeviceChoice device = chosen_device(arguments);
  const gpu::BatchOptions options{.devices = chosen_gpus(arguments),
                                  .largest_job = largest_job,
                                  .service_lookups = service_lookups,
                                  .cpu_threads = chosen_threads(arguments)};
  if (device == DeviceChoice::kCpu) return runner_on_cpu(game, profiles, options.cpu_threads);
  try {
    ChosenRunner chosen = runner_on_gpu(game, profiles, options);
    if (device == DeviceChoice::kAuto) log_note("using " + chosen.description);
    return chosen;
  } catch (const gpu::GpuError& error) {
    const std::string reason = error.what();
    if (device == DeviceChoice::kGpu) throw InputError("--device gpu cannot be used: " + reason);
    ChosenRunner chosen = runner_on_cpu(game, profiles, options.cpu_threads);
    log_note("using " + chosen.description + ": " + reason);
    return chosen;
  }
}

}  // namespace foxhound::cli
