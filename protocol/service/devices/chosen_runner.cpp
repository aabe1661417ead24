#include "protocol/service/devices/chosen_runner.hpp"

#include <cmath>

#include "gpu/search/gpu_search.hpp"
#include "gpu/search/joint_runner.hpp"
#include "protocol/service/reporting/log.hpp"

namespace foxhound {
namespace {

auto gpu_opener(const DeviceRequest& request, const GameModule& game,
                const std::vector<Profile>& profiles, const Job& largest_job,
                bool service_lookups) {
  const gpu::BatchOptions options{.devices = request.gpus,
                                  .largest_job = largest_job,
                                  .service_lookups = service_lookups,
                                  .cpu_threads = request.threads};
  return [&game, profiles, options] {
    return gpu::open_batch_runner(game, profiles, options, log_warning);
  };
}

// A GPU spreads one such job over its warps, and ends it before a thread could.
bool is_large_minimax(const GameModule& game, const Job& job) {
  constexpr size_t kFewestUsualMoves = 8;
  constexpr double kNodesWorthAGpu = 2e6;
  const size_t moves = game.rules().legal_moves(game.rules().start()).size();
  return job.kind == JobKind::kMinimax &&
         std::pow(greater(moves, kFewestUsualMoves), plies(job.depth)) >= kNodesWorthAGpu;
}

}  // namespace

ChosenRunner::ChosenRunner(std::unique_ptr<gpu::JointRunner> runner, const DeviceRequest& request)
    : used_{false, describe_cpu(request.threads)},
      joint_(runner.get()),
      gpu_ids_(request.gpus.ids) {
  jobs = std::move(runner);
}

DevicesUsed ChosenRunner::used() const {
  if (joint_ == nullptr || joint_->gpu() == nullptr) return used_;
  return {true,
          describe_gpus(gpu_ids_, joint_->gpu()->device_name()) + " and " + used_.description};
}

std::optional<gpu::BatchCounts> ChosenRunner::gpu_counts() const {
  gpu::BatchRunner* gpu = joint_ != nullptr ? joint_->gpu() : gpu_;
  if (gpu == nullptr) return std::nullopt;
  gpu::BatchCounts counts = gpu->counts();
  if (joint_ != nullptr) counts.cpu_jobs += joint_->cpu_jobs();
  return counts;
}

ChosenRunner open_runner_on(const DeviceRequest& request, const GameModule& game,
                            const std::vector<Profile>& profiles, const Job& largest_job,
                            bool service_lookups) {
  auto on_gpu = open_chosen_gpu(request, true,
                                gpu_opener(request, game, profiles, largest_job, service_lookups));
  gpu::BatchRunner* gpu = on_gpu.get();
  if (gpu == nullptr)
    return {open_cpu_runner(game, profiles, request.threads),
            {false, describe_cpu(request.threads)}};
  return {std::move(on_gpu), {true, describe_gpus(request.gpus.ids, gpu->device_name())}, gpu};
}

ChosenRunner open_runner_on_both(const DeviceRequest& request, const GameModule& game,
                                 const std::vector<Profile>& profiles, const Job& largest_job,
                                 bool service_lookups) {
  constexpr Milliseconds kHeadStart{250};
  // In a Monte Carlo search the CPU's threads already keep the GPU's trees.
  if (request.choice == DeviceChoice::kCpu || game.search_style().is_monte_carlo ||
      is_large_minimax(game, largest_job))
    return open_runner_on(request, game, profiles, largest_job, service_lookups);
  const auto open_gpu = gpu_opener(request, game, profiles, largest_job, service_lookups);
  auto gpu = open_chosen_gpu(request, false, open_gpu);
  auto cpu = open_thread_runner(game, profiles, request.threads);
  if (gpu)
    return {std::make_unique<gpu::JointRunner>(std::move(cpu), std::move(gpu), kHeadStart),
            request};
  const auto open_later = [request, open_gpu] { return add_chosen_gpu(request, open_gpu); };
  return {std::make_unique<gpu::JointRunner>(std::move(cpu), open_later), request};
}

}  // namespace foxhound
