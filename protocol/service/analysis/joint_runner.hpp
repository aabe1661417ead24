#pragma once

#include <memory>

#include "engine/search/jobs/job.hpp"

namespace foxhound {

// Shares jobs of no series between two devices, which give the same results. The CPU gets them
// first, as a thread is much quicker than a warp, so that little work never waits for the GPU.
std::unique_ptr<JobRunner> join_runners(std::unique_ptr<JobRunner> cpu,
                                        std::unique_ptr<JobRunner> gpu);

}  // namespace foxhound
