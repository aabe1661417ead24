#include "gpu/parity/sweep_solver.hpp"
#include "gpu/runtime/cuda_launcher.hpp"

extern "C" const char foxhound_cuda_parity[];

namespace foxhound::gpu {

std::unique_ptr<ParitySolver> open_gpu_parity_solver(int device_id) {
  auto solver = std::make_unique<SweepSolver<CudaLauncher<foxhound_cuda_parity>>>(device_id);
  // A GPU that cannot run the kernels shows it here, where a caller can still choose the CPU.
  solver->solve({{0}, {0}, {{0, 1}, {0}}}, {});
  return solver;
}

}  // namespace foxhound::gpu
