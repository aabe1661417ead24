#pragma once

#include <memory>

#include "gpu/runtime/batch_runner.hpp"
#include "protocol/service/devices/device_choice.hpp"

namespace foxhound {

struct ChosenRunner {
  std::unique_ptr<JobRunner> jobs;
  gpu::BatchRunner* gpu = nullptr;  // The same object as `jobs`, if that runs on a GPU here.
  bool is_gpu = false;
  std::string description{};  // Such as "the CPU with 16 threads".
};

// By choose_device. No job will have a higher depth or node limit than `largest_job`.
ChosenRunner open_runner_on(const DeviceRequest& request, const GameModule& game,
                            const std::vector<Profile>& profiles, const Job& largest_job,
                            bool service_lookups = true);

}  // namespace foxhound
