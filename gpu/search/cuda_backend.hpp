// The resident kernel: a warp's number in its block chooses its role.
#pragma once

#include "gpu/runtime/cuda_device.hpp"
#include "gpu/search/backend.hpp"
#include "gpu/search/compute_warp.hpp"
#include "gpu/search/service_warp.hpp"
#include "gpu/search/warp_games.hpp"

namespace foxhound::gpu {

template <class WarpGame, Searcher kSearcher>
struct SearchSlice {
  static constexpr uint32_t kThreads = (compute_warps(kSearcher) + 1) * kLanes;
  static constexpr int kBlocksPerMultiprocessor = 1;

  KernelArgs args;

#ifdef __CUDACC__
  __device__ __forceinline__ void run() const {
    __shared__ alignas(Block) uint64_t shared_words[kWordsIn<Block>];
    Block& block = *reinterpret_cast<Block*>(shared_words);
    copy_block(shared_words, words_of(args.blocks[blockIdx.x]));

    const int warp_in_block = this_warp_in_block();
    if (warp_in_block == compute_warps(kSearcher)) {
      const auto now = [] {
        uint64_t nanoseconds;
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
        return nanoseconds;
      };
      ServiceWarp<typename WarpGame::State, kSearcher> service(args, block, blockIdx.x, now);
      while (service.step(now)) {
        if constexpr (WarpGame::kIsUsual && kSearcher == Searcher::kPvs)
          service.let_lookups_gather();
      }
    } else {
      ComputeWarp<WarpGame, kSearcher> compute(args, block, blockIdx.x, warp_in_block);
      while (compute.step()) continue;
    }
    ComputeWarp<WarpGame, kSearcher>::leave(block);
    copy_block(words_of(args.blocks[blockIdx.x]), shared_words);
  }

  __device__ static void copy_block(uint64_t* target, const uint64_t* source) {
    __syncthreads();
    for (int i = threadIdx.x; i < kWordsIn<Block>; i += blockDim.x) target[i] = source[i];
    __syncthreads();
  }
#endif
};

template <class WarpGame>
class CudaBackend final : public BackendFor<WarpGame> {
 public:
  CudaBackend(int device_id, const char* fatbin, double share)
      : device_(open_cuda_device(device_id, fatbin)), share_(share) {}

  Device& device() override { return *device_; }

  int resident_blocks(const KernelArgs& args) const override {
    const int blocks_each = this->with_kernel(args, [&]<class Game, class Kind>(Game, Kind) {
      return device_->template blocks_per_multiprocessor<SearchSlice<Game, Kind::value>>();
    });
    const int multiprocessors = static_cast<int>(share_ * device_->info().multiprocessors + 1e-6);
    return lesser(blocks_each, 1) * greater(multiprocessors, 1);
  }

  void launch(const KernelArgs& args) override {
    this->with_kernel(args, [&]<class Game, class Kind>(Game, Kind) {
      device_->launch(args.block_count, SearchSlice<Game, Kind::value>{args});
    });
  }

 private:
  std::unique_ptr<CudaDevice> device_;
  double share_;
};

// Chess has a fatbin of its own, so that a card which must compile it has the least to do.
std::unique_ptr<Backend> open_cuda_chess_backend(int device_id, double share);

}  // namespace foxhound::gpu
