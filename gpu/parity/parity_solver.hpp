// The GPU's parity game solver, as front ends see it.
#pragma once

#include <memory>
#include <string>

#include "engine/parity/solve.hpp"
#include "gpu/runtime/devices.hpp"

namespace foxhound::gpu {

struct ParityOptions {
  parity::Algorithm algorithm = parity::Algorithm::kZielonka;
  bool uses_worklists = false;  // For attractors, in place of sweeps over all vertices.
};

class ParitySolver {
 public:
  virtual ~ParitySolver() = default;

  virtual const std::string& device_name() const = 0;
  // Throws GpuError, and InputError if the game is too large for the algorithm.
  virtual parity::Solution solve(const parity::Game& game, const ParityOptions& options) = 0;
};

// Throws GpuError.
std::unique_ptr<ParitySolver> open_gpu_parity_solver(int device_id);

}  // namespace foxhound::gpu
