#include "tools/bench/batch_bench.hpp"

#include <gtest/gtest.h>

namespace foxhound {
namespace {

TEST(BatchBench, NamesEachPartInWhichResultsDiffer) {
  JobResult expected{};
  expected.line_length = 1;
  JobResult found = expected;
  found.line[1] = Move(5);
  EXPECT_EQ(describe_difference(found, expected), "");

  found.score = Score(12);
  found.depth = Depth(3);
  found.nodes = 9;
  found.line[0] = Move(5);
  EXPECT_EQ(describe_difference(found, expected),
            "score 12 against 0, depth 3 against 0, nodes 9 against 0, another line");
}

}  // namespace
}  // namespace foxhound
