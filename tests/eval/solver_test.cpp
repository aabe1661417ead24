#include <map>
#include <set>

#include "engine/solve/fox_table.hpp"
#include "eval/registry/games.hpp"
#include "eval/registry/solver_catalog.hpp"
#include "tests/support/each_game.hpp"
#include "tests/support/playouts.hpp"

namespace foxhound {
namespace {

// By playing out every line.
Score value_to_the_end(const Rules& rules, const PackedState& state) {
  return testing::reference_minimax(rules, state, {}, kMaxPly,
                                    [](const PackedState&) { return Score::kDraw; })
      .score;
}

int final_discs(const reversi::Position& position) {
  int best = count_moves(position) == 0 ? position.discs().final_difference() : -64;
  position.for_each_move(
      [&](Move move) { best = std::max(best, -final_discs(after(position, move))); });
  return best;
}

// The position `plies` before the end of a random game.
GameRecord near_the_end(const Rules& rules, int plies, Random& random) {
  std::vector<GameRecord> line{GameRecord(rules)};
  while (!line.back().outcome()) line.push_back(testing::play_randomly(line.back(), 1, random));
  return line[std::max<ptrdiff_t>(std::ssize(line) - 1 - plies, 0)];
}

// Random games with lines end early, so these avoid making one for as long as they can.
GameRecord nearly_full(const Rules& rules, int plies, Random& random) {
  GameRecord record(rules);
  for (int tries = 0; plies > 0 && tries < 300; ++tries) {
    GameRecord next = testing::play_randomly(record, 1, random);
    if (next.outcome()) continue;
    record = std::move(next);
    --plies;
  }
  return record;
}

TEST(Solvers, ReversisDiscDifferenceIsThatOfPlayingEveryLine) {
  const Rules& rules = rules_of<reversi::Position>();
  const auto solver = open_solver(rules, 0);
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    const auto position = near_the_end(rules, round % 10, random).state().as<reversi::Position>();
    SCOPED_TRACE(rules.format_position(PackedState::of(position)));
    const Solution solution = solver->solve(PackedState::of(position));
    EXPECT_EQ(solution.score, final_discs(position));
    ASSERT_EQ(solution.best == Move::kNone, count_moves(position) == 0);
    if (solution.best == Move::kNone) continue;
    EXPECT_EQ(solution.score, -final_discs(after(position, solution.best)));
  }
}

TEST(Solvers, ConnectFoursScoreIsThatOfPlayingEveryLine) {
  const Rules& rules = rules_of<connect4::Position>();
  const auto solver = open_solver(rules, 0, Isa::kPortable);
  Random random(2);
  int checked = 0;
  for (int round = 0; round < 300; ++round) {
    const GameRecord record =
        testing::play_randomly(nearly_full(rules, 32 + round % 10, random), 1, random);
    const int stones = record.state().as<connect4::Position>().plies();
    if (stones < 33) continue;
    SCOPED_TRACE(rules.format_position(record.state()));
    const Score value = value_to_the_end(rules, record.state());
    const int winners_stones = (stones + plies_to_end(value) + 1) / 2;
    EXPECT_EQ(solver->solve(record.state()).score, is_win(value)    ? 22 - winners_stones
                                                   : is_loss(value) ? winners_stones - 22
                                                                    : 0);
    ++checked;
  }
  EXPECT_GT(checked, 100);
}

// The distance is right if a search of that depth finds it, since that would show any quicker end.
TEST(Solvers, ACubesDistanceIsThatOfMinimax) {
  Random random(3);
  for (const auto& [name, deepest] : {std::pair{"cube3", 4}, {"cube4", 3}, {"cube5", 2}}) {
    const Rules& rules = find_game(name).rules();
    const auto solver = open_solver(rules, 0);
    std::set<int> distances;
    for (int round = 0; round < 40; ++round) {
      const GameRecord record = near_the_end(rules, round % 12, random);
      SCOPED_TRACE(rules.format_position(record.state()));
      const Score value =
          testing::reference_minimax(rules, record.state(), {}, round % 3 == 0 ? deepest : 2,
                                     [](const PackedState&) { return Score::kDraw; })
              .score;
      if (!is_decisive(value)) continue;
      const Solution solution = solver->solve(record.state());
      EXPECT_EQ(score_of(solution.outcome, solution.plies.value_or(-1)), value);
      distances.insert(plies_to_end(value));
    }
    EXPECT_GE(distances.size(), 2U) << name;
  }
}

TEST(Solvers, TheSmallCubesBestLineWinsInSevenPlies) {
  GameRecord record(rules_of<cube::Position<3>>());
  const auto solver = open_solver(record.rules(), 0);
  for (int left = 7; left > 0; --left) {
    const Solution solution = solver->solve(record.state());
    ASSERT_EQ(solution.outcome, left % 2 == 1 ? Outcome::kWin : Outcome::kLoss);
    ASSERT_EQ(solution.plies, left);
    record.play(solution.best);
  }
  EXPECT_EQ(record.outcome(), Outcome::kLoss);
}

// Over all that can be reached from the four starts. Two other programs agree on the sums.
TEST(FoxTable, HasTheKnownCountsAndDistances) {
  using namespace fox_and_hounds;
  const RetrogradeTable& table = RetrogradeTable::with_hounds(4);
  std::vector<Position> level;
  for (const int file : {0, 2, 4, 6})
    level.emplace_back(square_at(file, 0), kDarkSquares & kRank8, kFox);
  // The positions and their plies to the end, by the side to move and whether it wins.
  using Sums = std::map<std::pair<Side, bool>, std::pair<int, int>>;
  Sums found;
  // Each move of the hounds takes them a rank lower, so no position is in two levels.
  while (!level.empty()) {
    std::vector<Position> next;
    for (const Position& position : level) {
      const Score score = table.score(position);
      auto& [positions, plies] = found[{position.side(), is_win(score)}];
      ++positions;
      plies += plies_to_end(score);
      position.for_each_move([&](Move move) { next.push_back(after(position, move)); });
    }
    std::ranges::sort(next, {}, &Position::key);
    const auto same = [](const Position& a, const Position& b) { return a.key() == b.key(); };
    next.erase(std::unique(next.begin(), next.end(), same), next.end());
    level = std::move(next);
  }
  EXPECT_EQ(found, (Sums{{{kFox, true}, {400'711, 2'904'307}},
                         {{kFox, false}, {20'849, 342'050}},
                         {{kHounds, true}, {38'319, 566'533}},
                         {{kHounds, false}, {435'484, 3'154'946}}}));
}

}  // namespace
}  // namespace foxhound
