// Launches steps: structs whose call does the work of one thread, or of one warp. Tests run the
// same steps through a launcher on the host.
#pragma once

#include "gpu/runtime/cuda_device.hpp"
#include "gpu/runtime/warp.hpp"

namespace foxhound::gpu {

inline constexpr uint32_t kStepThreads = 128;
inline constexpr uint32_t kStepWarps = kStepThreads / kLanes;

// A step that names a number of blocks gets no more registers than lets that many run at once.
template <class Step>
constexpr int least_blocks() {
  if constexpr (requires { Step::kBlocksPerMultiprocessor; }) return Step::kBlocksPerMultiprocessor;
  return 1;
}

template <class Step>
__global__ void __launch_bounds__(kStepThreads, least_blocks<Step>())
    run_step(uint32_t threads, const Step step) {
  const uint32_t thread = blockIdx.x * kStepThreads + threadIdx.x;
  if (thread < threads) step(thread);
}

template <class Step>
__global__ void __launch_bounds__(kStepThreads, least_blocks<Step>())
    run_warp_step(uint32_t warps, const Step step) {
  // The shuffle shows the compiler that all lanes agree.
  const uint32_t warp_in_block = __shfl_sync(kAllLanes, threadIdx.x / kLanes, 0);
  const uint32_t warp = blockIdx.x * kStepWarps + warp_in_block;
  if (warp >= warps) return;
  if constexpr (requires { typename Step::Scratch; }) {
    using Scratch = typename Step::Scratch;
    __shared__ alignas(Scratch) unsigned char scratches[kStepWarps][sizeof(Scratch)];
    step(warp, *reinterpret_cast<Scratch*>(scratches[warp_in_block]));
  } else {
    step(warp);
  }
}

class CudaLauncher {
 public:
  explicit CudaLauncher(int device_id) : device_(device_id) {}

  Device& device() { return device_; }

  // Each returns at once, and the count is not zero.
  template <class Step>
  void run(uint32_t threads, const Step& step) {
    const uint32_t blocks = (threads + kStepThreads - 1) / kStepThreads;
    run_step<<<blocks, kStepThreads, 0, device_.stream()>>>(threads, step);
    check(cudaGetLastError());
  }

  template <class Step>
  void run_warps(uint32_t warps, const Step& step) {
    const uint32_t blocks = (warps + kStepWarps - 1) / kStepWarps;
    run_warp_step<<<blocks, kStepThreads, 0, device_.stream()>>>(warps, step);
    check(cudaGetLastError());
  }

 private:
  CudaDevice device_;
};

}  // namespace foxhound::gpu
