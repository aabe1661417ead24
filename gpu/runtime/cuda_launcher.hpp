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
struct ThreadSteps {
  static constexpr uint32_t kThreads = kStepThreads;
  static constexpr int kBlocksPerMultiprocessor = least_blocks<Step>();

  uint32_t threads;
  Step step;

#ifdef __CUDACC__
  __device__ __forceinline__ void run() const {
    const uint32_t thread = blockIdx.x * kStepThreads + threadIdx.x;
    if (thread < threads) step(thread);
  }
#endif
};

template <class Step>
struct WarpSteps {
  static constexpr uint32_t kThreads = kStepThreads;
  static constexpr int kBlocksPerMultiprocessor = least_blocks<Step>();

  uint32_t warps;
  Step step;

#ifdef __CUDACC__
  __device__ __forceinline__ void run() const {
    const uint32_t warp_in_block = this_warp_in_block();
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
#endif
};

// `kFatbin` is that of the .cu file which uses it.
template <const char* kFatbin>
class CudaLauncher {
 public:
  explicit CudaLauncher(int device_id) : device_(open_cuda_device(device_id, kFatbin)) {}

  Device& device() { return *device_; }

  // Each returns at once, and the count is not zero.
  template <class Step>
  void run(uint32_t threads, const Step& step) {
    device_->launch((threads + kStepThreads - 1) / kStepThreads, ThreadSteps<Step>{threads, step});
  }

  template <class Step>
  void run_warps(uint32_t warps, const Step& step) {
    device_->launch((warps + kStepWarps - 1) / kStepWarps, WarpSteps<Step>{warps, step});
  }

 private:
  std::unique_ptr<CudaDevice> device_;
};

}  // namespace foxhound::gpu
