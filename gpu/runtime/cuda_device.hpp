#pragma once

#include <cstdint>
#include <type_traits>
#include <typeinfo>

#include "gpu/runtime/device.hpp"

namespace foxhound::gpu {

// A kernel is a plain struct, which is also its own argument. It has kThreads for a block,
// kBlocksPerMultiprocessor that must find registers at once and, for nvcc alone, run().
//
// A .cu file is compiled twice: by nvcc into a fatbin of the kernels that it launches, and by the
// C++ compiler, whose code asks the driver for each by its mangled name.
#ifdef __CUDACC__
template <class Kernel>
__global__ void __launch_bounds__(Kernel::kThreads, Kernel::kBlocksPerMultiprocessor)
    run_kernel(const __grid_constant__ Kernel kernel) {
  kernel.run();
}
#endif

// Its mangled name differs from run_kernel's only at the two ends.
template <class Kernel>
struct KernelName {};

class CudaDevice : public Device {
 public:
  // Returns at once, unless this is the kernel's first use: loading waits for running kernels.
  template <class Kernel>
  void launch(uint32_t blocks, const Kernel& kernel) {
    launch_named(name_of<Kernel>(), blocks, Kernel::kThreads, &kernel);
  }

  // Also loads the kernel.
  template <class Kernel>
  int blocks_per_multiprocessor() {
    return occupancy(name_of<Kernel>(), Kernel::kThreads);
  }

 private:
  template <class Kernel>
  static const std::type_info& name_of() {
    static_assert(std::is_trivially_copyable_v<Kernel>);
#ifdef __CUDACC__
    [[maybe_unused]] const auto instantiated = &run_kernel<Kernel>;
#endif
    return typeid(KernelName<Kernel>);
  }

  virtual void launch_named(const std::type_info& name, uint32_t blocks, uint32_t threads,
                            const void* argument) = 0;
  virtual int occupancy(const std::type_info& name, uint32_t threads) = 0;
};

// For the kernels of one fatbin. Any thread may use it, one at a time. Throws GpuError.
std::unique_ptr<CudaDevice> open_cuda_device(int id, const char* fatbin);

}  // namespace foxhound::gpu
