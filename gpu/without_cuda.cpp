// Stands in for the CUDA files in a CPU-only build.
#include "gpu/experiments/lab.hpp"
#include "gpu/life/gpu_stepper.hpp"
#include "gpu/parity/parity_solver.hpp"
#include "gpu/perft/gpu_perft.hpp"
#include "gpu/playout/gpu_playouts.hpp"
#include "gpu/search/backend.hpp"
#include "gpu/solve/gpu_solver.hpp"

namespace foxhound::gpu {
namespace {

constexpr const char* kBuiltWithoutCuda =
    "this build has no GPU code, as it was made without CUDA or for a machine with no card";

}  // namespace

std::vector<DeviceInfo> list_devices() { throw GpuError(kBuiltWithoutCuda); }

std::unique_ptr<Backend> open_cuda_backend(const GameModule& /*game*/, int /*device_id*/,
                                           double /*share*/) {
  throw GpuError(kBuiltWithoutCuda);
}

std::unique_ptr<GpuPerft> open_gpu_perft(const Rules& /*rules*/,
                                         const GpuPerftOptions& /*options*/) {
  throw GpuError(kBuiltWithoutCuda);
}

std::unique_ptr<GpuPlayouts> open_gpu_playouts(int /*device_id*/, const Notify& /*notify*/) {
  throw GpuError(kBuiltWithoutCuda);
}

std::unique_ptr<GpuSolver> open_gpu_solver(const Rules& /*rules*/,
                                           const GpuSolverOptions& /*options*/) {
  throw GpuError(kBuiltWithoutCuda);
}

std::unique_ptr<Lab> open_lab(int /*device_id*/) { throw GpuError(kBuiltWithoutCuda); }

std::unique_ptr<GpuStepper> open_gpu_stepper(int /*device_id*/, LifeKernel /*kernel*/) {
  throw GpuError(kBuiltWithoutCuda);
}

std::unique_ptr<ParitySolver> open_gpu_parity_solver(int /*device_id*/) {
  throw GpuError(kBuiltWithoutCuda);
}

}  // namespace foxhound::gpu
