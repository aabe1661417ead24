#include "gpu/experiments/device_lab.hpp"
#include "gpu/runtime/cuda_launcher.cuh"

namespace foxhound::gpu {

std::unique_ptr<Lab> open_lab(int device_id) {
  return std::make_unique<DeviceLab<CudaLauncher>>(device_id);
}

}  // namespace foxhound::gpu
