#include "gpu/experiments/device_lab.hpp"
#include "tests/gpu/host_launcher.hpp"
#include "tests/support/playouts.hpp"

namespace foxhound::gpu {
namespace {

class LabTest : public OnBothDevices {
 protected:
  static std::unique_ptr<Lab> open() {
    return is_on_gpu() ? open_lab(0) : std::make_unique<DeviceLab<HostLauncher>>(0);
  }
};

constexpr LabOptions kSmallTrial{.threads = 2, .cpu_seconds = 1000, .is_small = true};

TEST_P(LabTest, EverySearchGivesTheCpusValues) {
  const auto lab = open();
  for (const LabGame game : {LabGame::kFoxAndHounds, LabGame::kSynthetic}) {
    for (int search = 0; search <= static_cast<int>(LabSearch::kStatic); ++search) {
      const Comparison comparison = lab->compare(game, LabSearch(search), kSmallTrial);
      EXPECT_GT(comparison.tasks, 0U);
      EXPECT_EQ(comparison.checked, comparison.tasks);
      EXPECT_EQ(comparison.differences, 0U);
    }
  }
}

TEST_P(LabTest, BothSplitsGiveTheSerialValue) {
  EXPECT_TRUE(open()->compare_splits(kSmallTrial).values_agree);
}

RUN_ON_BOTH_DEVICES(LabTest);

TEST(SmallSearches, AFullSearchIsMinimax) {
  using synthetic::Evaluator;
  using synthetic::Position;
  const Rules& rules = rules_of<Position>();
  const auto evaluate = [](const PackedState& state) {
    return Evaluator::evaluate(state.as<Position>());
  };
  Random random(1);
  for (int plies = 0; plies < 30; ++plies) {
    const PackedState state = testing::play_randomly(GameRecord(rules), plies, random).state();
    const Score expected = testing::reference_minimax(rules, state, {}, 3, evaluate).score;
    EXPECT_EQ((FullSearch<Evaluator, 3>::value(state.as<Position>())), expected);
    EXPECT_EQ((SelectiveSearch<Evaluator, 1>::value(state.as<Position>())),
              (FullSearch<Evaluator, 1>::value(state.as<Position>())));
  }
}

}  // namespace
}  // namespace foxhound::gpu
