#include "engine/search/root/time_manager.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "engine/core/random.hpp"

namespace foxhound {
namespace {

TimeManager manager_for(const SearchLimits& limits, int64_t move_number = 1) {
  static const Tunables tunables;
  return {limits, Tuned(&tunables), move_number};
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
  EXPECT_LT(manager.soft_limit({.best_move_share = 0.95}), usual);
  EXPECT_GT(manager.soft_limit({.best_move_share = 0.2}), usual);
}

// The seconds spent on each move of a game in which every move is an ordinary one.
std::vector<double> seconds_spent(double base, double increment, int moves, int control = 0) {
  using Seconds = std::chrono::duration<double>;
  std::vector<double> spent;
  double left = base;
  for (int move = 1; move <= moves; ++move) {
    SearchLimits limits;
    limits.time_left = std::chrono::floor<Milliseconds>(Seconds(left));
    limits.increment = std::chrono::floor<Milliseconds>(Seconds(increment));
    if (control != 0) limits.moves_to_go = control - (move - 1) % control;
    const TimeManager manager = manager_for(limits, move);
    // The last depth runs on past the soft limit.
    const Seconds wanted = manager.soft_limit({.stable_depths = 5}).value() * 1.3;
    spent.push_back(std::min<Seconds>(wanted, manager.hard_limit().value()).count());
    left += increment - spent.back() + (control != 0 && move % control == 0 ? base : 0);
  }
  return spent;
}

double sum_of_first(const std::vector<double>& values, int count) {
  return std::accumulate(values.begin(), values.begin() + count, 0.0);
}

TEST(TimeManager, SpreadsASuddenDeathClockOverAWholeGame) {
  const std::vector<double> spent = seconds_spent(600, 0, 80);
  EXPECT_LT(spent[0], 600.0 / 15);
  EXPECT_GT(sum_of_first(spent, 40), 600 * 0.7);
  EXPECT_GT(spent[79], 0.05);
}

TEST(TimeManager, SpendsItsIncrementAndKeepsAReserve) {
  const std::vector<double> spent = seconds_spent(60, 1, 200);
  EXPECT_NEAR(spent[199], 1, 0.05);
  const double left = 60 + 200 - sum_of_first(spent, 200);
  EXPECT_GT(left, 1);
  EXPECT_LT(left, 15);
}

TEST(TimeManager, UsesMostOfEachControlAndSavesTimeForItsLastMove) {
  const std::vector<double> spent = seconds_spent(400, 0, 40, 40);
  EXPECT_GT(sum_of_first(spent, 40), 400 * 0.85);
  EXPECT_LT(sum_of_first(spent, 40), 400);
  EXPECT_GT(std::ranges::min(spent), 5);
}

TEST(TimeManager, TakesAGreaterShareOfTheClockLaterInAGame) {
  SearchLimits limits;
  limits.time_left = Milliseconds(60'000);
  EXPECT_GT(manager_for(limits, 60).soft_limit({}), manager_for(limits, 1).soft_limit({}));
}

}  // namespace
}  // namespace foxhound
