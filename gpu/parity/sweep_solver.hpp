#pragma once

#include "engine/parity/progress_measures.hpp"
#include "engine/parity/strategy_iteration.hpp"
#include "gpu/parity/parity_solver.hpp"
#include "gpu/parity/sweep_arena.hpp"

namespace foxhound::gpu {

template <class Launcher>
class SweepSolver final : public ParitySolver {
 public:
  explicit SweepSolver(int device_id) : launcher_(device_id) {}

  const std::string& device_name() const override { return name_; }

  parity::Solution solve(const parity::Game& game, const ParityOptions& options) override {
    DeviceGame<Launcher> on_device(launcher_, game);
    if (options.algorithm == parity::Algorithm::kStrategyIteration) {
      iterate_strategies(on_device);
    } else if (options.algorithm == parity::Algorithm::kProgressMeasures) {
      lift_progress_measures(on_device);
    } else {
      SweepArena<Launcher> arena(on_device, options.uses_worklists);
      parity::run_zielonka(arena);
    }
    return on_device.solution();
  }

 private:
  Launcher launcher_;
  std::string name_ = launcher_.device().info().name;
};

}  // namespace foxhound::gpu
