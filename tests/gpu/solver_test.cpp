#include "eval/registry/catalog.hpp"
#include "eval/registry/solver_catalog.hpp"
#include "gpu/solve/solver_choice.hpp"
#include "tests/gpu/host_launcher.hpp"
#include "tests/support/playouts.hpp"

namespace foxhound::gpu {
namespace {

class LaneSolverTest : public OnBothDevices {
 protected:
  static std::unique_ptr<GpuSolver> open(const Rules& rules, uint32_t host_lanes) {
    if (is_on_gpu()) return open_gpu_solver(rules, {.table_bytes = 256 << 20});
    // Short slices interleave the lanes finely, and a small table makes them lose entries.
    return open_solver_on<HostLauncher>(
        rules,
        {.table_bytes = 1 << 20, .lanes_per_multiprocessor = host_lanes, .steps_per_slice = 5});
  }

  // After so many plies of games that end as late as they can, or at their end.
  static std::vector<PackedState> late_positions(const Rules& rules, int fewest_plies, int count) {
    Random random(fewest_plies);
    std::vector<PackedState> positions;
    for (int game = 0; std::ssize(positions) < count; ++game) {
      GameRecord record(rules);
      int plies = 0;
      for (int tries = 0; plies < fewest_plies + game % 12 && tries < 400; ++tries) {
        GameRecord next = testing::play_randomly(record, 1, random);
        if (next.outcome()) continue;
        record = std::move(next);
        ++plies;
      }
      if (plies >= fewest_plies)
        positions.push_back(testing::play_randomly(record, game % 2, random).state());
    }
    return positions;
  }

  static void expect_the_cpus(const Rules& rules, GpuSolver& solver,
                              std::span<const PackedState> positions) {
    const auto reference = open_solver(rules, 0);
    const std::vector<Solution> found = solver.solve(positions);
    ASSERT_EQ(found.size(), positions.size());
    for (size_t i = 0; i < positions.size(); ++i) {
      const Solution expected = reference->solve(positions[i]);
      EXPECT_EQ(std::tie(found[i].outcome, found[i].best, found[i].score, found[i].plies),
                std::tie(expected.outcome, expected.best, expected.score, expected.plies))
          << rules.format_position(positions[i]);
    }
  }
};

TEST_P(LaneSolverTest, ABatchGetsTheCpusSolutions) {
  for (const auto& [name, plies] : {std::pair{"connect4", 22},
                                    {"reversi", 50},
                                    {"cube3", 3},
                                    {"cube4", 44},
                                    {"cube5", 105},
                                    {"fox-and-hounds", 0}}) {
    const Rules& rules = find_game(name).rules();
    expect_the_cpus(rules, *open(rules, 16), late_positions(rules, plies, 48));
  }
}

TEST_P(LaneSolverTest, ATeamOnOnePositionGetsTheCpusSolution) {
  for (const auto& [name, plies] : {std::pair{"connect4", 18}, {"reversi", 49}, {"cube3", 0}}) {
    const Rules& rules = find_game(name).rules();
    const auto solver = open(rules, 100);
    for (const PackedState& position : late_positions(rules, plies, 4))
      expect_the_cpus(rules, *solver, {&position, 1});
    EXPECT_GT(solver->nodes(), 0U);
  }
}

RUN_ON_BOTH_DEVICES(LaneSolverTest);

}  // namespace
}  // namespace foxhound::gpu
