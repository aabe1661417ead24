#pragma once

#include <stop_token>

#include "engine/search/jobs/job_progress.hpp"
#include "engine/search/node/worker.hpp"

namespace foxhound {

// On this thread, with the table, history and tunables of `links`. Gives up, with a result of no
// use, once `stop` is requested.
inline JobResult run_job(const Job& job, Worker& worker, CpuStack& stack, WorkerLinks& links,
                         const std::stop_token& stop = {}) {
  constexpr int kNodesBetweenChecks = 1 << 14;
  JobProgress<OneLane, CpuStack> progress{};
  links.selectivity = job.selectivity;
  worker.load(job.state);
  progress.begin(job, stack, links.tuned);
  while (!stop.stop_requested()) {
    const int budget = progress.budget(job, kNodesBetweenChecks);
    links.nodes = 0;
    links.root_efforts.clear();
    const bool root_is_done = uses_minimax(job) ? worker.run_minimax(stack, links, budget)
                                                : worker.run_pvs(stack, links, budget);
    if (progress.advance(static_cast<int>(links.nodes), root_is_done, worker.game_prunes(), job,
                         stack, links.tuned))
      break;
  }
  return progress.result;
}

}  // namespace foxhound
