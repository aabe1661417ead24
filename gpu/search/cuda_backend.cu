// The resident kernel: a warp's number in its block chooses its role.
#include "gpu/runtime/cuda_device.hpp"
#include "gpu/search/backend.hpp"
#include "gpu/search/compute_warp.hpp"
#include "gpu/search/service_warp.hpp"
#include "gpu/search/warp_games.hpp"

namespace foxhound::gpu {
namespace {

FH_HD constexpr int block_threads(Searcher searcher) {
  return (compute_warps(searcher) + 1) * kLanes;
}

__device__ void copy_block(uint64_t* target, const uint64_t* source) {
  __syncthreads();
  for (int i = threadIdx.x; i < kWordsIn<Block>; i += blockDim.x) target[i] = source[i];
  __syncthreads();
}

template <class WarpGame, Searcher kSearcher>
__global__ void __launch_bounds__(block_threads(kSearcher), 1)
    search_slice(const __grid_constant__ KernelArgs args) {
  __shared__ alignas(Block) uint64_t shared_words[kWordsIn<Block>];
  Block& block = *reinterpret_cast<Block*>(shared_words);
  copy_block(shared_words, words_of(args.blocks[blockIdx.x]));

  // The shuffle shows the compiler that all lanes agree, and with it on all that follows.
  const int warp_in_block = __shfl_sync(kAllLanes, threadIdx.x / kLanes, 0);
  if (warp_in_block == compute_warps(kSearcher)) {
    const auto now = [] {
      uint64_t nanoseconds;
      asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
      return nanoseconds;
    };
    ServiceWarp<typename WarpGame::State, kSearcher> service(args, block, blockIdx.x, now);
    while (service.step(now)) continue;
  } else {
    ComputeWarp<WarpGame, kSearcher> compute(args, block, blockIdx.x, warp_in_block);
    while (compute.step()) continue;
  }
  ComputeWarp<WarpGame, kSearcher>::leave(block);
  copy_block(words_of(args.blocks[blockIdx.x]), shared_words);
}

template <class WarpGame>
class CudaBackend final : public BackendFor<WarpGame> {
 public:
  CudaBackend(int device_id, double share) : device_(device_id), share_(share) {}

  Device& device() override { return device_; }

  // Asking about the kernel also loads it, which must not happen while another runs.
  int resident_blocks(const KernelArgs& args) const override {
    int blocks_each = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, kernel(args),
                                                        block_threads(args.searcher), 0));
    const int multiprocessors = static_cast<int>(share_ * device_.info().multiprocessors + 1e-6);
    return lesser(blocks_each, 1) * greater(multiprocessors, 1);
  }

  void launch(const KernelArgs& args) override {
    kernel(args)<<<args.block_count, block_threads(args.searcher), 0, device_.stream()>>>(args);
    check(cudaGetLastError());
  }

 private:
  static auto kernel(const KernelArgs& args) {
    return BackendFor<WarpGame>::with_kernel(
        args, [](auto game, auto kind) { return search_slice<decltype(game), kind.value>; });
  }

  CudaDevice device_;
  double share_;
};

}  // namespace

std::unique_ptr<Backend> open_cuda_backend(const GameModule& game, int device_id, double share) {
  std::unique_ptr<Backend> backend;
  for_each_searched_game([&]<class Pairing>(Pairing) {
    if (game.rules().name() == Notation<typename Pairing::State>::kName) {
      backend = std::make_unique<CudaBackend<WarpGame<Pairing>>>(device_id, share);
    }
  });
  return backend;
}

}  // namespace foxhound::gpu
