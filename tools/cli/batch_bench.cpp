#include "tools/cli/batch_bench.hpp"

#include <algorithm>

#include "engine/search/jobs/limits.hpp"

namespace foxhound::cli {

TimedBatch run_timed_batch(JobRunner& runner, const Job& pattern,
                           std::span<const PackedState> positions) {
  TimedBatch batch{std::vector<JobResult>(positions.size()), {}};
  Job job = pattern;
  size_t submitted = 0;
  size_t collected = 0;
  const Clock::time_point start = Clock::now();
  while (collected < positions.size()) {
    for (; submitted < positions.size(); ++submitted) {
      job.id = submitted;
      job.state = positions[submitted];
      if (!runner.try_submit(job)) break;
    }
    const size_t collected_before = collected;
    for (JobResult result{}; runner.try_collect(result); ++collected) {
      batch.results.at(result.id) = result;
      batch.rate.nodes += result.nodes;
    }
    if (collected == collected_before) runner.wait();
  }
  batch.rate.time = Clock::now() - start;
  return batch;
}

std::string describe_difference(const JobResult& found, const JobResult& expected) {
  std::string parts;
  const auto add = [&parts](const std::string& part) {
    parts += (parts.empty() ? "" : ", ") + part;
  };
  const auto compare = [&add](const std::string& name, auto one, auto other) {
    if (one != other) add(name + " " + std::to_string(one) + " against " + std::to_string(other));
  };
  compare("score", points(found.score), points(expected.score));
  compare("bound", static_cast<int>(found.bound), static_cast<int>(expected.bound));
  compare("depth", plies(found.depth), plies(expected.depth));
  compare("nodes", found.nodes, expected.nodes);
  if (!std::ranges::equal(found.moves(), expected.moves())) add("another line");
  return parts;
}

}  // namespace foxhound::cli
