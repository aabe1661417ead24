// Launches the steps of a perft.
#include "gpu/perft/level_perft.hpp"
#include "gpu/runtime/cuda_launcher.hpp"

extern "C" const char foxhound_cuda_perft[];

namespace foxhound::gpu {

std::unique_ptr<GpuPerft> open_gpu_perft(const Rules& rules, const GpuPerftOptions& options) {
  auto counter =
      open_level_perft<CudaLauncher<foxhound_cuda_perft>>(rules, options.merges, options.device_id);
  // A GPU that cannot run the kernels shows it here, where a caller can still choose the CPU.
  const PackedState start = rules.start();
  counter->count({&start, 1}, 4, {});
  return counter;
}

}  // namespace foxhound::gpu
