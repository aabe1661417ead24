#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpu/search/gpu_search.hpp"
#include "tools/cli/arguments.hpp"

namespace foxhound::cli {

struct ChosenRunner {
  std::unique_ptr<JobRunner> jobs;
  gpu::BatchRunner* gpu = nullptr;  // The same object as `jobs`, if that runs on a GPU here.
  bool is_gpu = false;
  std::string description;  // Such as "the CPU with 16 threads".
};

// Opens the runner that --game, --device, --gpu-id and --threads ask for. `auto` says on standard
// error what it chose and why; `gpu` throws InputError if there is no usable one.
// No job will have a higher depth or node limit than `largest_job`.
ChosenRunner open_chosen_runner(const Arguments& arguments, const std::vector<Profile>& profiles,
                                const Job& largest_job, bool service_lookups = true);

// The same in this process, for another game than --game's.
ChosenRunner open_runner_for(const GameModule& game, const Arguments& arguments,
                             const std::vector<Profile>& profiles, const Job& largest_job,
                             bool service_lookups = true);

}  // namespace foxhound::cli
