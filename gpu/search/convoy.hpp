#pragma once

#include "gpu/runtime/warp.hpp"

namespace foxhound::gpu {

// Warps that set out on a node together share their instruction fetches. A convoy is whichever
// warps come first, so none waits for a slow one. Idle warps must keep coming, to fill convoys.
struct Convoy {
  static constexpr int kWarps = 16;

  // True if every warp of this convoy agrees.
  FH_HD static bool join([[maybe_unused]] bool agrees = false) {
    uint32_t all_agree = 1;
#ifdef __CUDA_ARCH__
    // Not `bar`, which promises that all the warps come by the same instruction.
    asm volatile(
        "{.reg .pred p; setp.ne.u32 p, %1, 0; barrier.red.and.pred p, 1, %2, p;"
        "selp.u32 %0, 1, 0, p;}"
        : "=r"(all_agree)
        : "r"(uint32_t{agrees}), "n"(kWarps * kLanes));
#endif
    return all_agree != 0;
  }
};

}  // namespace foxhound::gpu
