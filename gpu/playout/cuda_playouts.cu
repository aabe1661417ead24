#include "gpu/playout/warp_playouts.hpp"
#include "gpu/runtime/cuda_launcher.hpp"

extern "C" const char foxhound_cuda_playouts[];

namespace foxhound::gpu {

std::unique_ptr<GpuPlayouts> open_gpu_playouts(int device_id, const Notify& notify) {
  return std::make_unique<WarpPlayouts<CudaLauncher<foxhound_cuda_playouts>>>(device_id, notify);
}

}  // namespace foxhound::gpu
