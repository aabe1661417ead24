#pragma once

#include "eval/registry/games.hpp"
#include "gpu/solve/fox_solver.hpp"
#include "gpu/solve/lane_solver.hpp"
#include "gpu/solve/tactics.hpp"

namespace foxhound::gpu {

template <class Launcher>
std::unique_ptr<GpuSolver> open_solver_on(const Rules& rules, const GpuSolverOptions& options) {
  std::unique_ptr<GpuSolver> solver;
  const auto offer = [&]<class Tactics>(Tactics /*kind*/) {
    if (rules.name() == Notation<typename Tactics::Position>::kName)
      solver = std::make_unique<LaneSolver<Tactics, Launcher>>(options);
  };
  offer(LineTactics<connect4::SolverBoard>{});
  offer(LineTactics<cube::SolverBoard<3>>{});
  offer(LineTactics<cube::SolverBoard<4>>{});
  offer(LineTactics<cube::SolverBoard<5>>{});
  offer(DiscTactics{});
  if (!solver) solver = std::make_unique<FoxSolver<Launcher>>(options);
  return solver;
}

}  // namespace foxhound::gpu
