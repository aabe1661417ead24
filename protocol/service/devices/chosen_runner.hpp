#pragma once

#include <memory>

#include "gpu/runtime/batch_runner.hpp"
#include "protocol/service/devices/device_choice.hpp"

namespace foxhound {

namespace gpu {
class JointRunner;
}

// What has searched a runner's jobs.
struct DevicesUsed {
  bool has_gpu = false;
  std::string description;  // Such as "the CPU with 16 threads".
};

class ChosenRunner {
 public:
  ChosenRunner() = default;
  // `gpu` is the same object as `runner`, if that runs on a GPU here.
  ChosenRunner(std::unique_ptr<JobRunner> runner, DevicesUsed used, gpu::BatchRunner* gpu = nullptr)
      : jobs(std::move(runner)), used_(std::move(used)), gpu_(gpu) {}
  ChosenRunner(std::unique_ptr<gpu::JointRunner> runner, const DeviceRequest& request);

  // These two tell of the work so far, and need `jobs`.
  DevicesUsed used() const;
  // Call when every result has been collected. Nothing unless a GPU of this process took part.
  std::optional<gpu::BatchCounts> gpu_counts() const;

  std::unique_ptr<JobRunner> jobs;

 private:
  DevicesUsed used_;
  gpu::BatchRunner* gpu_ = nullptr;
  const gpu::JointRunner* joint_ = nullptr;
  std::vector<int> gpu_ids_;
};

// One device, by choose_device. No job will have a higher depth or node limit than `largest_job`.
ChosenRunner open_runner_on(const DeviceRequest& request, const GameModule& game,
                            const std::vector<Profile>& profiles, const Job& largest_job,
                            bool service_lookups = true);

// The same for work that should end soon: the CPU searches beside a GPU, and `auto` opens one only
// once the work proves large enough.
ChosenRunner open_runner_on_both(const DeviceRequest& request, const GameModule& game,
                                 const std::vector<Profile>& profiles, const Job& largest_job,
                                 bool service_lookups = true);

}  // namespace foxhound
