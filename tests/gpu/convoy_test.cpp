#include "gpu/search/convoy.hpp"

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "engine/core/random.hpp"

namespace foxhound::gpu {
namespace {

// The hardware's barrier, for threads. It gives up on a convoy that never fills.
struct ThreadBarrier {
  void wait(uint32_t convoy) {
    std::unique_lock lock(mutex);
    if (arrivals % kConvoyWarps == 0) waiting_convoy = convoy;
    EXPECT_EQ(convoy, waiting_convoy);
    const uint32_t whole = (arrivals++ / kConvoyWarps + 1) * kConvoyWarps;
    if (arrivals == whole) filled.notify_all();
    const auto is_released = [&] { return arrivals >= whole || left_one_waiting; };
    if (!filled.wait_for(lock, std::chrono::seconds(30), is_released)) left_one_waiting = true;
  }

  std::mutex mutex;
  std::condition_variable filled;
  uint32_t arrivals = 0;
  uint32_t waiting_convoy = 0;
  bool left_one_waiting = false;
};

TEST(ConvoyTest, ConvoysNeverMixAndWarpsThatStopLeaveNoneWaiting) {
  constexpr int kWarps = 31;
  Random random(1);
  // The count is kept from slice to slice, and wraps.
  Convoys convoys{0U - 4 * kConvoyWarps};
  for (int slice = 0; slice < 20; ++slice) {
    std::array<ThreadBarrier, ConvoyBarrier::kBarriers> barriers;
    const auto wait = [&](uint32_t convoy) { barriers[convoy % barriers.size()].wait(convoy); };
    std::atomic<int> stopped = 0;
    const auto all_have_stopped = [&] {
      std::this_thread::yield();
      return stopped == kWarps;
    };
    std::vector<std::jthread> warps;
    uint32_t joins = 0;
    for (int warp = 0; warp < kWarps; ++warp) {
      const int nodes = random.below(slice + 1);
      joins += nodes;
      warps.emplace_back([&, nodes] {
        for (int node = 0; node < nodes; ++node) convoys.join(wait);
        ++stopped;
        convoys.leave(all_have_stopped, wait);
      });
    }
    warps.clear();
    uint32_t arrivals = 0;
    for (const ThreadBarrier& barrier : barriers) {
      ASSERT_FALSE(barrier.left_one_waiting) << "slice " << slice;
      arrivals += barrier.arrivals;
    }
    EXPECT_GE(arrivals, joins);
    EXPECT_EQ(convoys.arrivals % kConvoyWarps, 0U);
  }
}

}  // namespace
}  // namespace foxhound::gpu
