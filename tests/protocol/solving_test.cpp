#include "protocol/service/solve/solving.hpp"

#include <gtest/gtest.h>

#include "eval/registry/catalog.hpp"
#include "eval/registry/solver_catalog.hpp"

namespace foxhound {
namespace {

struct BrokenGpuSolver final : gpu::GpuSolver {
  const std::string& device_name() const override { return name; }
  uint64_t nodes() const override { return 0; }
  std::vector<Solution> solve(std::span<const PackedState> /*positions*/) override {
    throw gpu::GpuError("an illegal memory access");
  }

  std::string name = "broken";
};

TEST(Solving, TheCpuAnswersEveryLineAfterAGpuFault) {
  const std::string text =
      "2252576253462244111563365343\nnonsense\n2252576253462244111563365343671351441\n";
  const Rules& rules = find_game("connect4").rules();
  std::vector<std::unique_ptr<Solver>> solvers;
  solvers.push_back(open_solver(rules, kLeastSolverTableMib));
  std::string expected;
  LineReader on_cpu(open_memory(text));
  solve_positions({on_cpu, rules, true}, solvers, [&](std::string_view json) { expected += json; });

  BrokenGpuSolver gpu;
  int faults = 0;
  const GpuSolving means{
      gpu, [&](const gpu::GpuError& /*error*/) { return ++faults, std::span(solvers); }};
  std::string found;
  LineReader on_gpu(open_memory(text));
  const SolvingTotals totals =
      solve_positions({on_gpu, rules, true}, means, [&](std::string_view json) { found += json; });
  EXPECT_EQ(found, expected);
  EXPECT_EQ(faults, 1);
  EXPECT_EQ(totals.positions, 2);
  EXPECT_EQ(totals.bad_records, 1);
}

}  // namespace
}  // namespace foxhound
