#pragma once

#include "gpu/runtime/atomics.hpp"
#include "gpu/runtime/warp.hpp"

namespace foxhound::gpu {

inline constexpr uint32_t kConvoyWarps = 16;

// Holds the warps of one convoy until all have come. Host lanes take turns, and so never wait.
struct ConvoyBarrier {
  // A block has too few warps for a third convoy to begin before the first has left.
  static constexpr uint32_t kBarriers = 2;

  FH_HD void operator()([[maybe_unused]] uint32_t convoy) const {
#ifdef __CUDA_ARCH__
    // Warps come by several instructions, which compute-sanitizer allows only in this form.
    asm volatile("barrier.sync %0, %1;" ::"r"(1 + convoy % kBarriers), "n"(kConvoyWarps * kLanes));
#endif
  }
};

// Warps that set out on a node together share their instruction fetches. A convoy is whichever
// warps come first, so none waits for a slow one. Idle warps must keep coming, to fill convoys.
struct Convoys {
  uint32_t arrivals;

  template <class Barrier = ConvoyBarrier>
  FH_HD void join(Barrier wait = {}) {
    wait(by_one_lane([&] { return fetch_add(arrivals, 1); }) / kConvoyWarps);
  }

  // Joins only a convoy that others have begun. False if there is none.
  template <class Barrier = ConvoyBarrier>
  FH_HD bool fill(Barrier wait = {}) {
    const uint32_t seen = by_one_lane([&] { return peek(arrivals); });
    if (seen % kConvoyWarps == 0) return false;
    if (by_one_lane([&] { return compare_exchange(arrivals, seen, seen + 1); }) == seen)
      wait(seen / kConvoyWarps);
    return true;
  }

  // A warp's last call: it fills convoys until no warp can begin one and none is left waiting.
  template <class AllHaveStopped, class Barrier = ConvoyBarrier>
  FH_HD void leave(AllHaveStopped all_have_stopped, Barrier wait = {}) {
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
