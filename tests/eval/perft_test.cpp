#include <gtest/gtest.h>

#include <array>

#include "engine/perft/chess/lookups.hpp"
#include "engine/perft/chess/pext_sliders.hpp"
#include "eval/registry/bench_positions.hpp"
#include "eval/registry/perft_catalog.hpp"
#include "tests/support/perft_references.hpp"
#include "tests/support/sanitized.hpp"

namespace foxhound {
namespace {

using testing::chess_rules;
using testing::leaves_by_playing_every_move;

TEST(Perft, GivesTheReferenceCounts) {
  testing::check_perft_counter([](const Rules& rules) { return open_cpu_perft(rules, 1, 0); },
                               testing::kIsSanitized ? 100'000 : 3'000'000);
}

TEST(Perft, CountsAnyChessPositionAsTheRulesDo) {
  const std::array counters{open_cpu_perft(chess_rules(), 1, 0),
                            open_cpu_perft(chess_rules(), 1, 0, Isa::kPortable)};
  int checked = 0;
  for (const PackedState& state : testing::scattered_chess_positions(6000, 1)) {
    const int depth = ++checked % 16 == 0 ? 3 : 2;
    const LeafCount expected = leaves_by_playing_every_move(chess_rules(), state, depth);
    for (const auto& counter : counters) {
      ASSERT_EQ(perft(*counter, state, depth).value().leaves, expected)
          << chess_rules().format_position(state) << " at depth " << depth;
    }
  }
}

TEST(Perft, EveryWayToFindSlidingAttacksAgrees) {
  using namespace chess;
  const bool has_pext = PextSliders::prepare();
  Random random(2);
  for (int i = 0; i < 20'000; ++i) {
    const auto from = Square(i % 64);
    const Bitboard some = random.next();
    const Bitboard occupied = some & random.next();
    const Bitboard bishop = computed_attacks(kBishop, from, occupied);
    const Bitboard rook = computed_attacks(kRook, from, occupied);
    ASSERT_EQ(HalfBoardSliders::bishop(from, occupied), bishop);
    ASSERT_EQ(HalfBoardSliders::rook(from, occupied), rook);
    if (!has_pext) continue;
    ASSERT_EQ(PextSliders::bishop(from, occupied), bishop);
    ASSERT_EQ(PextSliders::rook(from, occupied), rook);
  }
}

TEST(Perft, TableThreadsAndDividingChangeNoCount) {
  Random random(1);
  for (const GameModule* module : testing::affordable_games()) {
    const Rules& rules = module->rules();
    const std::array counters{open_cpu_perft(rules, 3, 0), open_cpu_perft(rules, 4, 1)};
    for (const PackedState& state : playout_positions(rules, 20, 2)) {
      const int depth = lesser<int>(random.below(rules.legal_moves(state).size() > 8 ? 5 : 6),
                                    testing::deepest_quick_perft(rules));
      const LeafCount expected = leaves_by_playing_every_move(rules, state, depth);
      for (const auto& counter : counters) {
        for (const bool divide : {false, true}) {
          EXPECT_EQ(perft(*counter, state, depth, {.divide = divide}).value().leaves, expected)
              << rules.format_position(state) << " at depth " << depth;
        }
      }
    }
  }
}

TEST(Perft, ThreadsShareAFullTableAndKeepTheBranchesApart) {
  const Rules& rules = find_game("fox-and-hounds").rules();
  const PerftResult deep =
      perft(*open_cpu_perft(rules, 4, 1), rules.start(), 20, {.divide = true}).value();
  for (const PerftBranch& branch : deep.branches) {
    PackedState child = rules.start();
    rules.play(child, branch.move);
    EXPECT_EQ(branch.leaves, perft(*open_cpu_perft(rules, 1, 16), child, 19).value().leaves);
  }
  EXPECT_EQ(deep.branches.size(), 2U);
}

TEST(Perft, AStoppedCountGivesNothingAndLeavesTheTableSound) {
  const auto counter = open_cpu_perft(chess_rules(), 2, 1);
  std::atomic<bool> stop{false};
  const PerftWatch watch{&stop, [&](double share) { stop = share > 0; }};
  EXPECT_FALSE(perft(*counter, chess_rules().start(), 6, {.watch = watch}));
  EXPECT_EQ(perft(*counter, chess_rules().start(), 5).value().leaves, 4'865'609U);
}

TEST(Perft, ResumesFromEachCheckpointOfItsOwnCount) {
  const auto counter = open_cpu_perft(chess_rules(), 1, 1);
  const PackedState start = chess_rules().start();
  for (const bool divide : {false, true}) {
    std::vector<PerftCheckpoint> saved;
    const auto save = [&](const PerftCheckpoint& checkpoint) { saved.push_back(checkpoint); };
    const PerftResult whole =
        perft(*counter, start, 5, {.divide = divide, .on_checkpoint = save}).value();
    EXPECT_EQ(whole.leaves, 4'865'609U);
    EXPECT_GT(saved.size(), 8U);
    for (const PerftCheckpoint& checkpoint : saved) {
      const PerftResult resumed =
          perft(*counter, start, 5, {.divide = divide, .resume = checkpoint}).value();
      EXPECT_EQ(resumed.leaves, whole.leaves);
      EXPECT_TRUE(std::ranges::equal(resumed.branches, whole.branches, {}, &PerftBranch::leaves,
                                     &PerftBranch::leaves));
    }
    // What a checkpoint holds is not counted again.
    saved[3].sums[0] += 7;
    EXPECT_EQ(perft(*counter, start, 5, {.divide = divide, .resume = saved[3]}).value().leaves,
              whole.leaves + 7);
    EXPECT_THROW(perft(*counter, start, 6, {.divide = divide, .resume = saved[3]}), InputError);
  }
}

TEST(Perft, CountsBeyond64BitsAndRefusesBeyond128) {
  const auto counter = open_cpu_perft(chess_rules(), 1, 16);
  const PackedState kings = PackedState::of(testing::chess_position("k7/8/8/8/8/8/8/K7 w"));
  const LeafCount leaves = perft(*counter, kings, 30).value().leaves;
  EXPECT_EQ(leaves, testing::leaves_of_bare_kings(30));
  EXPECT_NE(leaves >> 64, 0U);
  EXPECT_THROW(perft(*counter, kings, 60), InputError);
  EXPECT_THROW(perft(*counter, kings, -1), InputError);
}

TEST(Perft, ReadsAndWritesCountsOf128Bits) {
  const std::string largest = "340282366920938463463374607431768211454";
  EXPECT_EQ(leaves_text(kTooManyLeaves - 1), largest);
  EXPECT_EQ(parse_leaves(largest), kTooManyLeaves - 1);
  for (const std::string& text : {largest + "0", std::string(), std::string("1 ")}) {
    EXPECT_FALSE(parse_leaves(text)) << text;
  }
}

TEST(PerftSuite, ReadsEachSpellingOfALine) {
  for (const char* line :
       {"P w ;D1 20 ;D2 400", "P w D1 20; D2  400;\r", "P w;1;20;2;400", "P w\t1\t20\t2\t400",
        R"("P w","1","20","2","400")", "P w; id \"x\"; D1 20; D2 400"}) {
    const SuiteLine parsed = parse_suite_line(line);
    EXPECT_EQ(parsed.position, "P w");
    ASSERT_EQ(parsed.claims.size(), 2U) << line;
    EXPECT_EQ(parsed.claims[1].depth, 2);
    EXPECT_EQ(parsed.claims[1].leaves, 400U);
  }
  for (const char* line :
       {"perft 2", "perft x 1", "P w;D1", "P w;D1 -3", "P w;D999 1", "P w;1", "P w;D1 2;E2 4"}) {
    EXPECT_THROW(parse_suite_line(line), InputError) << line;
  }
}

}  // namespace
}  // namespace foxhound
