#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/core/rules.hpp"
#include "engine/solve/solver.hpp"
#include "gpu/runtime/devices.hpp"

namespace foxhound::gpu {

struct GpuSolverOptions {
  int device_id = 0;
  size_t table_bytes = size_t{8} << 30;  // It takes at most half of what is free.
  uint32_t lanes_per_multiprocessor = 512;
  int steps_per_slice = 2048;
};

// Gives the CPU's solutions. All of the card works on whatever is still unsolved, be that one
// position or many.
class GpuSolver {
 public:
  virtual ~GpuSolver() = default;

  virtual const std::string& device_name() const = 0;
  virtual uint64_t nodes() const = 0;

  // The positions have passed Solver::check. Throws GpuError.
  virtual std::vector<Solution> solve(std::span<const PackedState> positions) = 0;
};

// The game has a solver. Throws GpuError.
std::unique_ptr<GpuSolver> open_gpu_solver(const Rules& rules, const GpuSolverOptions& options);

}  // namespace foxhound::gpu
