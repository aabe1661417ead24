#include "gpu/parity/sweep_solver.hpp"
#include "gpu/runtime/cuda_launcher.cuh"

namespace foxhound::gpu {

std::unique_ptr<ParitySolver> open_gpu_parity_solver(int device_id) {
  auto solver = std::make_unique<SweepSolver<CudaLauncher>>(device_id);
  // A GPU that cannot run the kernels shows it here, where a caller can still choose the CPU.
  solver->solve({{0}, {0}, {{0, 1}, {0}}}, {});
  return solver;
}

}  // namespace foxhound::gpu
