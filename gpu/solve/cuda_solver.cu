#include "gpu/runtime/cuda_launcher.hpp"
#include "gpu/solve/solver_choice.hpp"

extern "C" const char foxhound_cuda_solver[];

namespace foxhound::gpu {

std::unique_ptr<GpuSolver> open_gpu_solver(const Rules& rules, const GpuSolverOptions& options) {
  return open_solver_on<CudaLauncher<foxhound_cuda_solver>>(rules, options);
}

}  // namespace foxhound::gpu
