#pragma once

#include <memory>
#include <vector>

#include "engine/search/jobs/game_module.hpp"
#include "engine/search/jobs/job_queue.hpp"
#include "engine/search/jobs/series_memory.hpp"

namespace foxhound {

class ThreadRunner : public JobQueue {
 public:
  virtual size_t threads() const = 0;
  // The series at that place, which have no job here, go on with these memories, by profile.
  virtual void adopt_series(uint32_t place, std::vector<SeriesMemory> memories) = 0;
};

// Runs jobs on a pool of threads, all in private scope, with the same results as the GPU.
// Job::profile indexes `profiles`. Destroying it abandons unfinished jobs.
std::unique_ptr<JobRunner> open_cpu_runner(const GameModule& game, std::vector<Profile> profiles,
                                           int threads);
// The same, for a game that alpha-beta searches.
std::unique_ptr<ThreadRunner> open_thread_runner(const GameModule& game,
                                                 std::vector<Profile> profiles, int threads);

}  // namespace foxhound
