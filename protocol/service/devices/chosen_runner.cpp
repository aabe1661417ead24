#include "protocol/service/devices/chosen_runner.hpp"

#include "engine/search/jobs/cpu_runner.hpp"
#include "gpu/search/gpu_search.hpp"
#include "protocol/service/reporting/log.hpp"

namespace foxhound {

ChosenRunner open_runner_on(const DeviceRequest& request, const GameModule& game,
                            const std::vector<Profile>& profiles, const Job& largest_job,
                            bool service_lookups) {
  const gpu::BatchOptions options{.devices = request.gpus,
                                  .largest_job = largest_job,
                                  .service_lookups = service_lookups,
                                  .cpu_threads = request.threads};
  auto on_gpu = open_chosen_gpu(
      request, true, [&] { return gpu::open_batch_runner(game, profiles, options, log_warning); });
  gpu::BatchRunner* gpu = on_gpu.get();
  if (gpu == nullptr) {
    return {open_cpu_runner(game, profiles, request.threads), nullptr, false,
            describe_cpu(request.threads)};
  }
  return {std::move(on_gpu), gpu, true, describe_gpus(request.gpus.ids, gpu->device_name())};
}

}  // namespace foxhound
