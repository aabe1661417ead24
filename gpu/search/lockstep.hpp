#pragma once

#include "gpu/runtime/atomics.hpp"
#include "gpu/runtime/warp.hpp"

namespace foxhound::gpu {

// Holds the warps of one group until all have come. Host lanes take turns, and so never wait.
template <uint32_t kWarps>
struct LockstepBarrier {
  // A block has too few warps for a third group to begin before the first has left.
  static constexpr uint32_t kBarriers = 2;

  FH_HD void operator()([[maybe_unused]] uint32_t group) const {
#ifdef __CUDA_ARCH__
    // Warps come by several instructions, which compute-sanitizer allows only in this form.
    asm volatile("barrier.sync %0, %1;" ::"r"(1 + group), "n"(kWarps * kLanes));
#endif
  }
};

// Warps that set out on a node together share their instruction fetches. A group is whichever
// warps come first, so none waits for a slow one. Idle warps must keep coming, to fill lockstep
// groups.
template <uint32_t kWarps>
struct Lockstep {
  static constexpr uint32_t kSeats = LockstepBarrier<kWarps>::kBarriers * kWarps;

  uint32_t& arrivals;  // Modulo kSeats.

  template <class Barrier = LockstepBarrier<kWarps>>
  FH_HD void join(Barrier wait = {}) const {
    wait(by_one_lane([&] { return count_round(arrivals, kSeats); }) / kWarps);
  }

  // Joins only a group that others have begun. False if there is none.
  template <class Barrier = LockstepBarrier<kWarps>>
  FH_HD bool fill(Barrier wait = {}) const {
    const uint32_t seen = by_one_lane([&] { return peek(arrivals); });
    if (seen % kWarps == 0) return false;
    if (by_one_lane([&] { return compare_exchange(arrivals, seen, (seen + 1) % kSeats); }) == seen)
      wait(seen / kWarps);
    return true;
  }

  // A warp's last call: it fills lockstep groups until no warp can begin one and none is left
  // waiting.
  template <class AllHaveStopped, class Barrier = LockstepBarrier<kWarps>>
  FH_HD void leave(AllHaveStopped all_have_stopped, Barrier wait = {}) const {
    for (;;) {
      const bool is_last_chance = all_have_stopped();
      if (fill(wait)) continue;
      if (is_last_chance) return;
      Warp::pause(kPauseNanoseconds);
    }
  }

 private:
  static constexpr unsigned kPauseNanoseconds = 500;
};

}  // namespace foxhound::gpu
