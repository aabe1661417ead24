#include "gpu/runtime/cuda_launcher.cuh"
#include "gpu/solve/solver_choice.hpp"

namespace foxhound::gpu {

std::unique_ptr<GpuSolver> open_gpu_solver(const Rules& rules, const GpuSolverOptions& options) {
  return open_solver_on<CudaLauncher>(rules, options);
}

}  // namespace foxhound::gpu
