#include "tests/gpu/host_backend.hpp"

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "engine/core/random.hpp"
#include "gpu/search/compute_warp.hpp"
#include "gpu/search/service_warp.hpp"
#include "gpu/search/warp_games.hpp"

namespace foxhound::testing {
namespace {

using namespace gpu;

class HostDevice final : public Device {
 public:
  explicit HostDevice(const HostDeviceOptions& options) : options_(options) {}

  const DeviceInfo& info() const override { return info_; }
  size_t free_memory() override { return options_.memory_bytes; }

  Allocation allocate(size_t bytes) override {
    if (bytes > options_.memory_bytes) throw GpuError("the GPU's memory is full");
    return filled(bytes, 0xA5);  // So that reading what was never written shows.
  }

  Allocation allocate_mapped(size_t bytes) override { return filled(bytes, 0); }
  void zero(void* target, size_t bytes) override { std::memset(target, 0, bytes); }
  void copy(void* target, const void* source, size_t bytes) override {
    std::memcpy(target, source, bytes);
  }

  bool is_idle() override {
    if (is_running_) return false;
    if (slices_ == options_.slices_before_fault) throw GpuError("an injected fault");
    return true;
  }

  void wait_until_idle() override { slice_ = {}; }

  template <class Body>
  void start(Body body) {
    wait_until_idle();
    ++slices_;
    is_running_ = true;
    slice_ = std::jthread([this, body] {
      body();
      is_running_ = false;
    });
  }

 private:
  static Allocation filled(size_t bytes, int value) {
    return {static_cast<std::byte*>(std::memset(std::aligned_alloc(256, bytes), value, bytes)),
            std::free};
  }

  HostDeviceOptions options_;
  DeviceInfo info_{0, "host lanes", 0, 1, 0};
  int slices_ = 0;
  std::atomic<bool> is_running_{false};
  std::jthread slice_;
};

// Steps warps in random order. A compute warp that waits lets its service warp step.
template <class WarpGame, Searcher kSearcher>
class HostSlice {
 public:
  HostSlice(const KernelArgs& args, const HostDeviceOptions& options)
      : args_(args), options_(options), random_(options.seed + args.slice) {
    for (int block = 0; block < args.block_count; ++block) {
      services_.emplace_back(args_, args.blocks[block], block, [] { return 0; });
      for (int warp_in_block = 0; warp_in_block <= kComputeWarps; ++warp_in_block)
        running_.push_back({block, warp_in_block});
    }
  }

  void run() {
    current = this;
    host_pause_hook = [] { current->step_service(); };
    while (!running_.empty()) {
      const auto chosen = running_.begin() + random_.below(running_.size());
      now_ += options_.nanoseconds_per_step / kComputeWarps;
      block_ = chosen->block;
      const bool goes_on = chosen->warp_in_block == kComputeWarps
                               ? step_service()
                               : ComputeWarp<WarpGame, kSearcher>(args_, args_.blocks[block_],
                                                                  block_, chosen->warp_in_block)
                                     .step();
      if (!goes_on) running_.erase(chosen);
    }
  }

 private:
  static constexpr int kComputeWarps = compute_warps(kSearcher);

  struct Runner {
    int block;
    int warp_in_block;
  };

  bool step_service() {
    return services_[block_].step([this] { return now_; });
  }

  static inline thread_local HostSlice* current = nullptr;

  KernelArgs args_;
  HostDeviceOptions options_;
  Random random_;
  std::vector<ServiceWarp<typename WarpGame::State, kSearcher>> services_;
  std::vector<Runner> running_;
  uint64_t now_ = 0;
  int block_ = 0;
};

template <class WarpGame>
class HostBackend final : public BackendFor<WarpGame> {
 public:
  explicit HostBackend(const HostDeviceOptions& options) : options_(options), device_(options) {}

  Device& device() override { return device_; }
  int resident_blocks(const KernelArgs& /*args*/) const override { return options_.blocks; }

  void launch(const KernelArgs& args) override {
    device_.start([this, args] {
      this->with_kernel(args, [&](auto game, auto kind) {
        HostSlice<decltype(game), kind.value>(args, options_).run();
      });
    });
  }

 private:
  HostDeviceOptions options_;
  HostDevice device_;
};

}  // namespace

std::unique_ptr<Backend> open_host_backend(const GameModule& game,
                                           const HostDeviceOptions& options) {
  std::unique_ptr<Backend> backend;
  for_each_searched_game([&]<class Pairing>(Pairing) {
    if (game.rules().name() == Notation<typename Pairing::State>::kName)
      backend = std::make_unique<HostBackend<WarpGame<Pairing>>>(options);
  });
  return backend;
}

}  // namespace foxhound::testing
