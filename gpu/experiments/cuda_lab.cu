#include "gpu/experiments/device_lab.hpp"
#include "gpu/runtime/cuda_launcher.hpp"

extern "C" const char foxhound_cuda_lab[];

namespace foxhound::gpu {

std::unique_ptr<Lab> open_lab(int device_id) {
  return std::make_unique<DeviceLab<CudaLauncher<foxhound_cuda_lab>>>(device_id);
}

}  // namespace foxhound::gpu
