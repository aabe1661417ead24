#include "engine/search/root/time_manager.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "engine/core/random.hpp"
#include "eval/registry/catalog.hpp"
#include "tests/support/playouts.hpp"
#include "tests/support/searching.hpp"

namespace foxhound {
namespace {

using Seconds = std::chrono::duration<double>;

const Tunables kTunables;
const Tuned kTuned(&kTunables);

TimeManager manager_for(const SearchLimits& limits, std::optional<int64_t> move_number = 1) {
  return {limits, kTuned, move_number};
}

SearchLimits clock_of(int seconds, int increment = 0) {
  SearchLimits limits;
  limits.time_left = std::chrono::seconds(seconds);
  limits.increment = std::chrono::seconds(increment);
  return limits;
}

double seconds(std::optional<TimeManager::Duration> limit) {
  return Seconds(limit.value()).count();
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
  EXPECT_EQ(manager_for(limits).expected(), Milliseconds(70));
  EXPECT_FALSE(manager_for(limits).soft_limit({}));
  limits.time_left = std::chrono::hours(1);
  EXPECT_EQ(manager_for(limits).expected(), Milliseconds(70));
}

TEST(TimeManager, AnOrdinaryMoveGetsItsShareOfTheClockAndOfLaterIncrements) {
  const auto usual = [](const SearchLimits& limits, int64_t move_number) {
    return seconds(manager_for(limits, move_number).expected());
  };
  EXPECT_NEAR(usual(clock_of(1000), 0), kTuned.time_first_share(), 1);
  EXPECT_NEAR(usual(clock_of(1000), 500), kTuned.time_last_share(), 1);
  EXPECT_EQ(usual(clock_of(1000, 10), 1),
            usual(clock_of(1000 + 10 * kTuned.time_increments_ahead()), 1));
}

TEST(TimeManager, AGameWithNoMoveNumbersIsNotPacedAsAnOpening) {
  const Rules& rules = find_game("connect4").rules();
  const double usual =
      seconds(manager_for(clock_of(1000), rules.move_number(rules.start())).expected());
  EXPECT_GT(usual, 1000.0 / 30);
  EXPECT_LT(usual, 1000.0 / 20);
}

TEST(TimeManager, ADepthHasRoomToFinishButNoMoveTakesTheClock) {
  const TimeManager rich = manager_for(clock_of(1000));
  EXPECT_GT(seconds(rich.hard_limit()), 2 * seconds(rich.expected()));
  EXPECT_LT(seconds(rich.hard_limit()), 10 * seconds(rich.expected()));
  // The increment comes only after the move.
  const TimeManager poor = manager_for(clock_of(1, 10));
  EXPECT_NEAR(seconds(poor.hard_limit()), kTuned.time_hard_share() / 100.0, 0.001);
  EXPECT_LT(seconds(poor.expected()), 0.9 * seconds(poor.hard_limit()));
  SearchLimits last_move = clock_of(100);
  last_move.moves_to_go = 1;
  EXPECT_GE(seconds(manager_for(last_move).hard_limit()), 70);
  EXPECT_LE(seconds(manager_for(last_move).hard_limit()), 95);
}

TEST(TimeManager, AHardMoveGetsMoreTimeWithinBounds) {
  const TimeManager manager = manager_for(clock_of(60));
  const auto factor = [&](const MoveDifficulty& difficulty) {
    return seconds(manager.soft_limit(difficulty)) / seconds(manager.soft_limit({}));
  };
  EXPECT_EQ(factor({.score_drop = 40}) > 1, kTuned.time_by_score() > 0);
  EXPECT_EQ(factor({.stable_depths = 6}) < 1, kTuned.time_by_stability() > 0);
  EXPECT_EQ(factor({.best_move_share = 0.95}) < 1, kTuned.time_by_nodes() > 0);
  EXPECT_EQ(factor({.best_move_share = 0.2}) > 1, kTuned.time_by_nodes() > 0);
  EXPECT_LT(factor({.score_drop = 30'000}), 4);
  EXPECT_GT(factor({.score_drop = -30'000}), 0.25);
  EXPECT_GT(factor({.stable_depths = 100}), 0.25);
}

TEST(MoveDifficulty, FollowsTheBestMoveAndItsScore) {
  const auto line = [](int move, int score) {
    return SearchLine{.score = Score(score), .moves = {Move(move)}};
  };
  MoveDifficulty difficulty;
  const auto after = [&](const SearchLine& previous, const SearchLine& best) {
    difficulty.update(previous, best, 0.25);
    return std::tuple(difficulty.stable_depths, difficulty.score_drop, difficulty.best_move_share);
  };
  EXPECT_EQ(after({}, line(1, 50)), std::tuple(0, 0, 0.25));
  EXPECT_EQ(after(line(1, 50), line(1, 20)), std::tuple(1, 30, 0.25));
  EXPECT_EQ(after(line(1, 20), line(1, 25)), std::tuple(2, -5, 0.25));
  EXPECT_EQ(after(line(1, 25), line(2, 25)), std::tuple(0, 0, 0.25));
}

// The seconds spent on each move of a game in which every move is an ordinary one.
std::vector<double> seconds_spent(double base, double increment, int moves, int control = 0) {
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
  EXPECT_LT(spent[0], 600.0 / 8);
  EXPECT_GT(sum_of_first(spent, 40), 600 * 0.6);
  EXPECT_GT(spent[79], 0.005);
}

TEST(TimeManager, SpendsItsIncrementAndKeepsAReserve) {
  Random random(2);
  for (int game = 0; game < 100; ++game) {
    const double increment = 1 + static_cast<double>(random.below(30));
    const double base = increment * static_cast<double>(3 + random.below(300));
    const std::vector<double> spent = seconds_spent(base, increment, 200);
    ASSERT_NEAR(spent[199], increment, 0.05 * increment);
    const auto left_after = [&](int moves) {
      return base + moves * increment - sum_of_first(spent, moves);
    };
    for (int moves = 1; moves <= 200; ++moves) ASSERT_GT(left_after(moves), 2.5 * increment);
    ASSERT_LT(left_after(200), 25 * increment);
  }
}

TEST(TimeManager, SpendsMostOfALongGamesTimeBeforeTheEnding) {
  const std::vector<double> spent = seconds_spent(100, 1, 80);
  EXPECT_GT(sum_of_first(spent, 40), 100 + 40 * 0.8);
  EXPECT_GT(spent[19], 2.5 * spent[59]);
}

TEST(TimeManager, UsesMostOfEachControlAndSavesTimeForItsLastMove) {
  const std::vector<double> spent = seconds_spent(400, 0, 40, 40);
  EXPECT_GT(sum_of_first(spent, 40), 400 * 0.85);
  EXPECT_LT(sum_of_first(spent, 40), 400);
  EXPECT_GT(std::ranges::min(spent), 3);
}

// These searches began long ago or have hours left, so the machine's speed does not matter.
class OnTheClock : public ::testing::Test {
 protected:
  static constexpr int kLastDepth = 14;

  int depth_reached(SearchLimits limits, double seconds_gone, const char* position = kEnding) {
    limits.start =
        Clock::now() - std::chrono::duration_cast<Clock::duration>(Seconds(seconds_gone));
    limits.depth = kLastDepth;
    const GameModule& chess = find_game("chess");
    const GameRecord game = testing::game_at(chess.rules(), position);
    return plies(ParallelSearch(chess, {}).run(game, limits, signals_, nullptr, {}).lines[0].depth);
  }

  static constexpr const char* kEnding = "8/2p2k2/1p1p4/1P1P1p2/2P2P2/4K3/8/8 w";
  SearchSignals signals_;
};

TEST_F(OnTheClock, NoDepthStartsAfterTheSoftLimitAndTheHardOneStopsADepth) {
  const SearchLimits clock = clock_of(100'000);
  EXPECT_EQ(depth_reached(clock, 0), kLastDepth);
  EXPECT_EQ(depth_reached(clock, seconds(manager_for(clock).hard_limit()) * 0.95), 1);
  SearchLimits fixed;
  fixed.move_time = std::chrono::seconds(1000);
  EXPECT_EQ(depth_reached(fixed, 700), kLastDepth);
  EXPECT_LT(depth_reached(fixed, 1000), kLastDepth);
}

TEST_F(OnTheClock, NoLimitAppliesWhilePondering) {
  signals_.pondering = true;
  EXPECT_EQ(depth_reached(clock_of(10), 1000), kLastDepth);
}

TEST_F(OnTheClock, AnOnlyMoveOrAMateSavesTheTime) {
  for (const char* position : {"7k/6p1/8/8/8/8/r7/7K w", "6k1/5ppp/8/8/8/8/8/R3K3 w"}) {
    EXPECT_LT(depth_reached(clock_of(100'000), 0, position), kLastDepth) << position;
    EXPECT_EQ(depth_reached({}, 0, position), kLastDepth) << position;
  }
}

}  // namespace
}  // namespace foxhound
