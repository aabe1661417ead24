// Jobs for the GPU's runners, and the check that they give the CPU's results.
#pragma once

#include <gtest/gtest.h>

#include "engine/search/jobs/game_module.hpp"
#include "tests/support/playouts.hpp"

namespace foxhound::testing {

inline void expect_no_message(const std::string& message) { ADD_FAILURE() << message; }

inline void expect_same_results(const std::vector<JobResult>& actual,
                                const std::vector<JobResult>& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (size_t i = 0; i < actual.size(); ++i) {
    ASSERT_EQ(actual[i].nodes, expected[i].nodes) << "job " << i;
    ASSERT_EQ(actual[i].score, expected[i].score) << "job " << i;
    ASSERT_EQ(actual[i].depth, expected[i].depth) << "job " << i;
    ASSERT_EQ(actual[i].bound, expected[i].bound) << "job " << i;
    ASSERT_TRUE(std::ranges::equal(actual[i].moves(), expected[i].moves())) << "job " << i;
  }
}

inline std::vector<Job> random_jobs(const GameModule& game, int count, JobKind kind, int depth,
                                    uint64_t nodes = kNoNodeLimit) {
  std::vector<Job> jobs;
  for (const GameRecord& record : random_games(game.rules(), count, count + depth)) {
    jobs.push_back(job_for(record, kind, depth));
    jobs.back().node_limit = nodes;
  }
  return jobs;
}

}  // namespace foxhound::testing
