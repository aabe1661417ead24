// Timing a runner on many private jobs, and comparing two runners' results.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/search/jobs/job.hpp"
#include "protocol/service/reporting/node_rate.hpp"

namespace foxhound::cli {

struct TimedBatch {
  std::vector<JobResult> results;  // In the order of the positions.
  NodeRate rate;                   // From the first submission to the last result.
};

// Runs a copy of `pattern` on each position.
TimedBatch run_timed_batch(JobRunner& runner, const Job& pattern,
                           std::span<const PackedState> positions);

// Each part in which they differ, as "score 12 against 15". Empty if there is none.
std::string describe_difference(const JobResult& found, const JobResult& expected);

}  // namespace foxhound::cli
