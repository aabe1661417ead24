#include "engine/search/root/time_manager.hpp"

#include <gtest/gtest.h>

#include <limits>

#include "engine/core/random.hpp"

namespace foxhound {
namespace {

TimeManager manager_for(const SearchLimits& limits) {
  static const Tunables tunables;
  return {limits, Tuned(&tunables)};
}

// Of any size, and sometimes negative.
int64_t any_amount(Random& random) {
  if (random.below(50) == 0) return std::numeric_limits<int64_t>::max();
  const int64_t amount = random.below(uint64_t{1} << random.below(31));
  return random.below(10) == 0 ? -amount : amount;
}

TEST(TimeManager, NeverExceedsAClockLessTheOverhead) {
  Random random(1);
  for (int i = 0; i < 20'000; ++i) {
    SearchLimits limits;
    limits.time_left = Milliseconds(any_amount(random));
    limits.increment = Milliseconds(any_amount(random));
    limits.overhead = Milliseconds(random.below(1 << random.below(14)));
    if (random.below(2) == 0) limits.moves_to_go = random.below(2) == 0 ? 1 : any_amount(random);
    if (random.below(4) == 0) limits.move_time = Milliseconds(any_amount(random));
    const Milliseconds allowed =
        std::min(*limits.time_left, limits.move_time.value_or(Milliseconds::max())) -
        limits.overhead;
    const TimeManager::Duration hard = manager_for(limits).hard_limit().value();
    ASSERT_LE(std::chrono::ceil<Milliseconds>(hard).count(), std::max<int64_t>(allowed.count(), 0));
    ASSERT_EQ(hard.count() > 0, allowed.count() > 0);
    ASSERT_GE(hard.count(), 0);
  }
}

TEST(TimeManager, AMoveTimeIsUsedInFullAndNoClockMeansNoLimit) {
  SearchLimits limits;
  EXPECT_FALSE(manager_for(limits).hard_limit());
  limits.move_time = Milliseconds(100);
  limits.overhead = Milliseconds(30);
  EXPECT_EQ(manager_for(limits).hard_limit(), Milliseconds(70));
  EXPECT_FALSE(manager_for(limits).soft_limit({}));
}

TEST(TimeManager, AHardMoveGetsMoreTime) {
  SearchLimits limits;
  limits.time_left = Milliseconds(60'000);
  const TimeManager manager = manager_for(limits);
  const auto usual = manager.soft_limit({});
  EXPECT_LT(usual, manager.hard_limit());
  EXPECT_GT(manager.soft_limit({.score_drop = 40}), usual);
  EXPECT_LT(manager.soft_limit({.stable_depths = 6}), usual);
  EXPECT_EQ(manager.soft_limit({.best_move_share = 0.95}) < usual, Tunables{}.time_by_nodes > 0);
}

}  // namespace
}  // namespace foxhound
