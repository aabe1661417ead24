// The GPU's perft on host lanes, and on a GPU where there is one.
#include <gtest/gtest.h>

#include "eval/registry/bench_positions.hpp"
#include "eval/registry/perft_catalog.hpp"
#include "gpu/perft/level_perft.hpp"
#include "tests/gpu/host_launcher.hpp"
#include "tests/support/perft_references.hpp"
#include "tests/support/sanitized.hpp"
#include "tests/support/skip_without_gpu.hpp"

namespace foxhound::gpu {
namespace {

using testing::chess_rules;

constexpr HostMemory kRoomy{32 << 20, 32 << 20};
constexpr HostMemory kCramped{256 << 10, 256 << 10};

// The parameters: whether on a real GPU, and whether it merges.
class LevelPerftTest : public ::testing::TestWithParam<std::tuple<bool, bool>> {
 protected:
  void SetUp() override {
    if (is_on_gpu()) foxhound::testing::skip_without_gpu();
  }

  static bool is_on_gpu() { return std::get<0>(GetParam()); }
  static bool merges() { return std::get<1>(GetParam()); }

  static std::unique_ptr<GpuPerft> open(const Rules& rules, HostMemory memory = kRoomy) {
    return is_on_gpu() ? open_gpu_perft(rules, {.merges = merges()})
                       : open_level_perft<HostLauncher>(rules, merges(), memory);
  }
};

TEST_P(LevelPerftTest, GivesTheReferenceCounts) {
  testing::check_perft_counter([](const Rules& rules) { return open(rules); },
                               is_on_gpu() ? kTooManyLeaves : LeafCount{100'000});
}

TEST_P(LevelPerftTest, CountsManyRootsAsTheCpuDoesInAnyMemory) {
  for (const GameModule* module : testing::affordable_games()) {
    const Rules& rules = module->rules();
    const std::vector<PackedState> roots = rules.name() == "chess"
                                               ? testing::scattered_chess_positions(1500, 3)
                                               : playout_positions(rules, 60, 3);
    const auto cpu = open_cpu_perft(rules, 1, 0);
    // One Go position's children would fill the cramped memory.
    for (const HostMemory memory :
         {kRoomy,
          module->search_style().is_monte_carlo ? HostMemory{1 << 20, 1 << 20} : kCramped}) {
      const auto counter = open(rules, memory);
      for (const auto& [depth, count] : {std::pair{0, 9}, {1, 1500}, {2, 1500}, {3, 200}, {4, 9}}) {
        if (depth > testing::deepest_quick_perft(rules)) continue;
        const std::span some(roots.data(), lesser<size_t>(count, roots.size()));
        EXPECT_EQ(counter->count(some, depth, {}), cpu->count(some, depth, {})) << depth;
      }
    }
  }
}

TEST_P(LevelPerftTest, SplitsLevelsThatDoNotFitAndReportsProgress) {
  const PackedState rooks =
      PackedState::of(testing::chess_position("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w"));
  for (const HostMemory memory : {kCramped, HostMemory{1 << 20, 300 << 10}}) {
    std::vector<double> shares;
    const PerftWatch watch{.on_progress = [&](double share) { shares.push_back(share); }};
    EXPECT_EQ(open(chess_rules(), memory)->count({&rooks, 1}, 6, watch), 11'030'083U);
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_TRUE(is_on_gpu() || (shares.back() > 0.9 && shares.back() < 1));
  }
}

TEST_P(LevelPerftTest, PlaysMoreHardMovesThanThePoolHolds) {
  // Most of the many moves of White's queens give check.
  const PackedState queens =
      PackedState::of(testing::chess_position("Q5Q1/1r6/2Q2Q2/Q6Q/1r6/3k4/Q4Q1K/2Q1Q3 b"));
  EXPECT_EQ(open(chess_rules())->count({&queens, 1}, 3, {}),
            testing::leaves_by_playing_every_move(chess_rules(), queens, 3));
}

TEST_P(LevelPerftTest, StopsAndThenCountsAgain) {
  const auto counter = open(chess_rules(), {1 << 20, 1 << 20});
  std::atomic<bool> stop{false};
  const PerftWatch watch{&stop, [&](double share) { stop = stop || share > 0; }};
  EXPECT_FALSE(perft(*counter, chess_rules().start(), 12, {.watch = watch}));
  EXPECT_EQ(perft(*counter, chess_rules().start(), 4).value().leaves, 197'281U);
}

TEST_P(LevelPerftTest, MergingCountsBeyond64BitsAndRefusesBeyond128) {
  if (!merges()) GTEST_SKIP() << "only merging reaches such counts";
  const auto counter = open(chess_rules(), {96 << 20, 96 << 20});
  const PackedState kings = PackedState::of(testing::chess_position("k7/8/8/8/8/8/8/K7 w"));
  EXPECT_EQ(perft(*counter, kings, 40).value().leaves, testing::leaves_of_bare_kings(40));
  EXPECT_THROW(perft(*counter, kings, 60), InputError);
}

INSTANTIATE_TEST_SUITE_P(Devices, LevelPerftTest,
                         ::testing::Combine(::testing::Bool(), ::testing::Bool()));

TEST(LevelPerft, NamesALackOfMemory) {
  const auto counter = open_level_perft<HostLauncher>(chess_rules(), true, kCramped);
  EXPECT_THROW(perft(*counter, chess_rules().start(), 40), GpuError);
}

}  // namespace
}  // namespace foxhound::gpu
