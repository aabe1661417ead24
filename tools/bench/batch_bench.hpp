// Timing a runner on many private jobs, and comparing two runners' results.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/search/jobs/game_module.hpp"
#include "engine/search/jobs/job.hpp"
#include "protocol/service/devices/device_choice.hpp"
#include "protocol/service/reporting/node_rate.hpp"

namespace foxhound {

struct TimedBatch {
  std::vector<JobResult> results;  // In the order of the positions.
  NodeRate rate;                   // From the first submission to the last result.
};

// Runs a copy of `pattern` on each position.
TimedBatch run_timed_batch(JobRunner& runner, const Job& pattern,
                           std::span<const PackedState> positions);

// Each part in which they differ, as "score 12 against 15". Empty if there is none.
std::string describe_difference(const JobResult& found, const JobResult& expected);

struct BatchBenchSettings {
  const GameModule& game;
  Profile profile;
  Job job;
  int64_t positions;
  uint64_t seed;
  DeviceRequest device;
  bool service_lookups;
  bool checks;  // Repeats every job on the CPU.
};

struct BatchBenchReport {
  std::string device;
  bool is_gpu;
  NodeRate rate;
  std::vector<std::pair<std::string, uint64_t>> counts;
  bool agrees = true;
};

BatchBenchReport bench_batch(const BatchBenchSettings& settings);

}  // namespace foxhound
