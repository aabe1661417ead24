#include "gpu/parity/sweep_solver.hpp"
#include "gpu/runtime/serial_launcher.hpp"

namespace foxhound::gpu {
namespace {

class CpuParitySolver final : public SweepSolver<SerialLauncher> {
 public:
  CpuParitySolver() : SweepSolver(0) {}

  parity::Solution solve(const parity::Game& game, const ParityOptions& options) override {
    return options.algorithm == ParityAlgorithm::kZielonka ? parity::solve_by_zielonka(game)
                                                           : SweepSolver::solve(game, options);
  }
};

}  // namespace

std::unique_ptr<ParitySolver> open_cpu_parity_solver() {
  return std::make_unique<CpuParitySolver>();
}

}  // namespace foxhound::gpu
