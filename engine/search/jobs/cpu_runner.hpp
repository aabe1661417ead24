#pragma once

#include <memory>
#include <vector>

#include "engine/search/jobs/game_module.hpp"
#include "engine/search/jobs/job.hpp"

namespace foxhound {

// Runs jobs on a pool of threads, all in private scope, with the same results as the GPU.
// Job::profile indexes `profiles`. Destroying it abandons unfinished jobs.
std::unique_ptr<JobRunner> open_cpu_runner(const GameModule& game, std::vector<Profile> profiles,
                                           int threads);

}  // namespace foxhound
