// The parity game solvers, as front ends see them.
#pragma once

#include <memory>
#include <string>

#include "engine/parity/game.hpp"
#include "gpu/runtime/devices.hpp"

namespace foxhound::gpu {

enum class ParityAlgorithm { kZielonka, kStrategyIteration, kProgressMeasures };

struct ParityOptions {
  ParityAlgorithm algorithm = ParityAlgorithm::kZielonka;
  bool uses_worklists = false;  // For a GPU's attractors, in place of sweeps over all vertices.
};

class ParitySolver {
 public:
  virtual ~ParitySolver() = default;

  virtual const std::string& device_name() const = 0;
  // Throws GpuError, and InputError if the game is too large for the algorithm.
  virtual parity::Solution solve(const parity::Game& game, const ParityOptions& options) = 0;
};

std::unique_ptr<ParitySolver> open_cpu_parity_solver();
// Throws GpuError.
std::unique_ptr<ParitySolver> open_gpu_parity_solver(int device_id);

}  // namespace foxhound::gpu
