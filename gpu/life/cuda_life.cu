#include "gpu/life/device_stepper.hpp"
#include "gpu/runtime/cuda_launcher.cuh"

namespace foxhound::gpu {

std::unique_ptr<GpuStepper> open_gpu_stepper(int device_id, LifeKernel kernel) {
  return std::make_unique<DeviceStepper<CudaLauncher>>(device_id, kernel);
}

}  // namespace foxhound::gpu
