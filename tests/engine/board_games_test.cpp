// The rules of the smaller games, against published counts and plain restatements.
#include <bit>

#include "engine/core/text.hpp"
#include "eval/registry/games.hpp"
#include "tests/support/perft_references.hpp"
#include "tests/support/playouts.hpp"
#include "tests/support/refusal.hpp"

namespace foxhound {
namespace {

using testing::game_at;

// For each depth from 1.
void expect_counts(const GameRecord& game, std::initializer_list<uint64_t> counts) {
  int depth = 0;
  for (const uint64_t leaves : counts) {
    EXPECT_EQ(testing::leaves_by_playing_every_move(game.rules(), game.state(), ++depth), leaves)
        << game.rules().format_position(game.state());
  }
}

GameRecord started(const char* name, std::initializer_list<int> cells = {}) {
  GameRecord game(find_game(name).rules());
  for (const int cell : cells) game.play(cube::make_move(cell));
  return game;
}

TEST(BoardGames, GiveThePublishedPerftCounts) {
  expect_counts(started("connect4"), {7, 49, 343, 2401, 16'807, 117'649, 823'536});
  expect_counts(started("reversi"), {4, 12, 56, 244, 1396, 8200, 55'092, 390'216});
  expect_counts(started("cube3"), {27, 702, 17'550, 421'200});
  expect_counts(started("cube4"), {64, 4032, 249'984});
  expect_counts(started("cube5"), {125, 15'500});
}

TEST(Cube, AWinEndsALineOfPlay) {
  expect_counts(started("cube3", {5, 10, 21, 12, 24, 11}), {21, 380, 6878, 106'272});
  expect_counts(started("cube4", {36, 9,  26, 50, 60, 5,  20, 55, 31, 41, 42, 17,
                                  32, 13, 62, 44, 7,  28, 61, 8,  24, 30, 52}),
                {41, 1600, 59'358});
}

// Empty if the steps leave the cube. A direction has a digit for each axis, in base three.
std::vector<int> cells_in_line(int size, int start, int direction) {
  std::vector<int> cells(size);
  for (int place = 1; place < size * size * size; place *= size, direction /= 3) {
    for (int step = 0; step < size; ++step) {
      const int coordinate = start / place % size + step * (direction % 3 - 1);
      if (coordinate < 0 || coordinate >= size) return {};
      cells[step] += coordinate * place;
    }
  }
  return cells;
}

template <int kSize>
void expect_straight_lines(int count) {
  using Lines = cube::Lines<kSize>;
  using Cells = typename Lines::Cells;
  constexpr int kDirections = 13;  // Those above the middle of the 27 are their opposites.
  int through[Lines::kCellCount] = {};
  for (int way = 0; way < Lines::kCellCount * kDirections; ++way) {
    Cells line = 0;
    for (const int cell : cells_in_line(kSize, way / kDirections, way % kDirections)) {
      line |= Cells{1} << cell;
      ++through[cell];
    }
    if (line == 0) continue;
    EXPECT_TRUE(Lines::has_line(line)) << way;
    EXPECT_TRUE(Lines::winning_cells(line & (line - 1), 0) == (line & -line)) << way;
  }
  int lines = 0;
  Lines::tally(0, 0,
               [&](const auto& open, int /*step*/) { lines += count_bits(open.at_least[0]); });
  EXPECT_EQ(lines, count);
  for (int cell = 0; cell < Lines::kCellCount; ++cell)
    EXPECT_EQ(Lines::through(cell), through[cell]);
}

TEST(Cube, HasEveryStraightLineAndNoOthers) {
  expect_straight_lines<3>(49);
  expect_straight_lines<4>(76);
  expect_straight_lines<5>(109);
}

Bitboard turned_by_walking(reversi::Discs discs, Square square) {
  Bitboard turned = 0;
  for (int direction = 0; direction < 9; ++direction) {
    int file = file_of(square);
    int rank = rank_of(square);
    const auto step_onto = [&](Bitboard set) {
      const int to_file = file + direction % 3 - 1;
      const int to_rank = rank + direction / 3 - 1;
      if ((to_file | to_rank) & ~7 || !contains(set, square_at(to_file, to_rank))) return false;
      file = to_file;
      rank = to_rank;
      return true;
    };
    Bitboard run = 0;
    while (step_onto(discs.theirs)) run |= bit(square_at(file, rank));
    if (step_onto(discs.ours)) turned |= run;
  }
  return turned;
}

TEST(Reversi, TurnsWhatWalkingEachLineTurns) {
  for (uint64_t seed = 1; seed <= 3000; ++seed) {
    const auto bits = [seed](uint64_t stream) { return mix_bits(seed * kGoldenRatio + stream); };
    const Bitboard theirs = bits(1) | (seed % 2 == 0 ? bits(2) : 0);
    const reversi::Discs discs{bits(3) & ~theirs, theirs};
    for (Bitboard empty = discs.empty(); empty != 0;) {
      const Square square = take_first_square(empty);
      const Bitboard expected = turned_by_walking(discs, square);
      ASSERT_EQ(discs.turned_by(square), expected) << seed;
      ASSERT_EQ(contains(discs.targets(), square), expected != 0) << seed;
    }
  }
}

TEST(Reversi, AStableDiscNeverTurns) {
  Random random(1);
  int stable_discs = 0;
  for (int game = 0; game < 100; ++game) {
    Bitboard stable[2] = {};
    for (GameRecord record(rules_of<reversi::Position>()); !record.outcome();) {
      const auto position = record.state().as<reversi::Position>();
      Bitboard& known = stable[index(position.side())];
      ASSERT_EQ(known & ~position.discs().ours, 0U);
      known |= position.discs().stable();
      record = testing::play_randomly(record, 1, random);
    }
    stable_discs += std::popcount(stable[0] | stable[1]);
  }
  EXPECT_GT(stable_discs, 1000);
}

TEST(Connect4, EndsOnFourInAnyDirectionAndOnAFullBoard) {
  const Rules& rules = rules_of<connect4::Position>();
  for (const char* won : {"1212121", "1122334", "12233434464", "76655454424"})
    EXPECT_EQ(game_at(rules, won).outcome(), Outcome::kLoss) << won;
  // The top of one column and the bottom of the next are no line.
  EXPECT_FALSE(game_at(rules, "2121171717").outcome());
  EXPECT_EQ(game_at(rules, "455714637617614767242476316455122212535333").outcome(), Outcome::kDraw);
  EXPECT_TRUE(testing::is_refused("illegal", [&] { game_at(rules, "4444444"); }));
  EXPECT_TRUE(testing::is_refused("illegal", [&] { game_at(rules, "12121212"); }));
}

TEST(Synthetic, ABlockedSideLosesAndTheLastPlyDraws) {
  const Rules& rules = rules_of<synthetic::Position>();
  EXPECT_EQ(game_at(rules, "8/8/8/8/8/2b5/8/W7 b", {"c3b2"}).outcome(), Outcome::kLoss);
  EXPECT_EQ(game_at(rules, "8/8/8/8/8/2b5/8/W7 b 199", {"c3b2"}).outcome(), Outcome::kLoss);
  EXPECT_EQ(game_at(rules, "8/8/8/8/8/2b5/8/W7 b 199", {"c3d4"}).outcome(), Outcome::kDraw);
  EXPECT_FALSE(game_at(rules, "8/8/8/8/8/2b5/8/W7 b 198", {"c3d4"}).outcome());
}

}  // namespace
}  // namespace foxhound
