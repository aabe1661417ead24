// The rules of the smaller games, against published counts and plain restatements.
#include <bit>
#include <sstream>

#include "engine/core/text.hpp"
#include "eval/registry/games.hpp"
#include "tests/support/perft_references.hpp"
#include "tests/support/playouts.hpp"
#include "tests/support/refusal.hpp"

namespace foxhound {
namespace {

using testing::game_at;

// Keeps each test to a fraction of a second.
constexpr uint64_t kMostCheckedLeaves = 500'000;

// Lines of `depth count`, after the size for a cube.
void expect_counts_from_the_start(const std::string& name) {
  int checked = 0;
  for (const std::string& line : testing::shared_lines("data/" + name + "/perft.txt")) {
    std::istringstream words(line);
    std::string size;
    int depth = 0;
    uint64_t leaves = 0;
    if (name == "cube") words >> size;
    if (!(words >> depth >> leaves) || leaves > kMostCheckedLeaves) continue;
    const Rules& rules = find_game(name + size).rules();
    EXPECT_EQ(testing::leaves_by_playing_every_move(rules, rules.start(), depth), leaves) << line;
    ++checked;
  }
  EXPECT_GE(checked, 6) << name;
}

TEST(BoardGames, GiveThePublishedPerftCounts) {
  REQUIRE_SHARED_DATA();
  for (const char* name : {"connect4", "reversi", "cube"}) expect_counts_from_the_start(name);
}

// Lines of `size;cells played;perft 1;perft 2...`, from positions in which wins end lines.
TEST(Cube, GivesThePublishedCountsInMidGame) {
  REQUIRE_SHARED_DATA();
  for (const std::string& line : testing::shared_lines("data/cube/perft_midgame.txt")) {
    std::istringstream fields(line.substr(2));
    GameRecord record(find_game("cube" + line.substr(0, 1)).rules());
    std::string field;
    std::getline(fields, field, ';');
    for (const std::string_view cell : split_words(field))
      record.play(cube::make_move(std::stoi(std::string(cell))));
    for (int depth = 1; std::getline(fields, field, ';') && std::stoull(field) < 20'000; ++depth) {
      EXPECT_EQ(testing::leaves_by_playing_every_move(record.rules(), record.state(), depth),
                std::stoull(field))
          << line;
    }
  }
}

template <int kSize>
void expect_published_lines() {
  using Lines = cube::Lines<kSize>;
  using Cells = typename Lines::Cells;
  int published = 0;
  int through[Lines::kCellCount] = {};
  for (const std::string& text : testing::shared_lines("data/cube/lines.txt")) {
    if (text[0] != '0' + kSize) continue;
    std::istringstream words(text.substr(1));
    Cells line = 0;
    for (int cell = 0; words >> cell; ++through[cell]) line |= Cells{1} << cell;
    EXPECT_TRUE(Lines::has_line(line)) << text;
    EXPECT_TRUE(Lines::winning_cells(line & (line - 1), 0) == (line & -line)) << text;
    ++published;
  }
  int lines = 0;
  Lines::tally(0, 0,
               [&](const auto& open, int /*step*/) { lines += count_bits(open.at_least[0]); });
  EXPECT_EQ(lines, published);
  for (int cell = 0; cell < Lines::kCellCount; ++cell)
    EXPECT_EQ(Lines::through(cell), through[cell]);
}

TEST(Cube, HasThePublishedLinesAndNoOthers) {
  REQUIRE_SHARED_DATA();
  expect_published_lines<3>();
  expect_published_lines<4>();
  expect_published_lines<5>();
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
