#pragma once

#include <string>

#include "engine/life/stepper.hpp"
#include "gpu/runtime/devices.hpp"

namespace foxhound::gpu {

// The last two are the plain kernels of Zhang's report, a byte and a thread to a cell, for
// comparison.
enum class LifeKernel { kPacked, kGlobalCells, kSharedCells };

// A step throws GpuError.
class GpuStepper : public life::Stepper {
 public:
  virtual const std::string& device_name() const = 0;
  // So far, without transfers.
  virtual double kernel_seconds() const = 0;
};

// Throws GpuError.
std::unique_ptr<GpuStepper> open_gpu_stepper(int device_id,
                                             LifeKernel kernel = LifeKernel::kPacked);

}  // namespace foxhound::gpu
