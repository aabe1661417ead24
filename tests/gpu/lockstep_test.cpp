#include "gpu/search/lockstep.hpp"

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

constexpr uint32_t kLockstepWarps = 24;

// The hardware's barrier, for threads. It gives up on a group that never fills.
struct ThreadBarrier {
  void wait(uint32_t group) {
    std::unique_lock lock(mutex);
    if (arrivals % kLockstepWarps == 0) waiting_group = group;
    EXPECT_EQ(group, waiting_group);
    const uint32_t whole = (arrivals++ / kLockstepWarps + 1) * kLockstepWarps;
    if (arrivals == whole) filled.notify_all();
    const auto is_released = [&] { return arrivals >= whole || left_one_waiting; };
    if (!filled.wait_for(lock, std::chrono::seconds(30), is_released)) left_one_waiting = true;
  }

  std::mutex mutex;
  std::condition_variable filled;
  uint32_t arrivals = 0;
  uint32_t waiting_group = 0;
  bool left_one_waiting = false;
};

TEST(LockstepTest, GroupsNeverMixAndWarpsThatStopLeaveNoneWaiting) {
  constexpr int kWarps = 31;
  Random random(1);
  // The count is kept from slice to slice.
  uint32_t count = 0;
  const Lockstep<kLockstepWarps> lockstep{count};
  for (int slice = 0; slice < 20; ++slice) {
    std::array<ThreadBarrier, LockstepBarrier<kLockstepWarps>::kBarriers> barriers;
    const auto wait = [&](uint32_t group) { barriers.at(group).wait(group); };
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
        for (int node = 0; node < nodes; ++node) lockstep.join(wait);
        ++stopped;
        lockstep.leave(all_have_stopped, wait);
      });
    }
    warps.clear();
    uint32_t arrivals = 0;
    for (const ThreadBarrier& barrier : barriers) {
      ASSERT_FALSE(barrier.left_one_waiting) << "slice " << slice;
      arrivals += barrier.arrivals;
    }
    EXPECT_GE(arrivals, joins);
    EXPECT_EQ(count % kLockstepWarps, 0U);
  }
}

}  // namespace
}  // namespace foxhound::gpu
