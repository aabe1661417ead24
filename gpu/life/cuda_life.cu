#include "gpu/life/device_stepper.hpp"
#include "gpu/runtime/cuda_launcher.hpp"

extern "C" const char foxhound_cuda_life[];

namespace foxhound::gpu {

std::unique_ptr<GpuStepper> open_gpu_stepper(int device_id, LifeKernel kernel) {
  return std::make_unique<DeviceStepper<CudaLauncher<foxhound_cuda_life>>>(device_id, kernel);
}

}  // namespace foxhound::gpu
