// How a shared job keeps up with the others, between steps of its own search.
#pragma once

#include "gpu/search/warp_port.hpp"

namespace foxhound::gpu {

// If another has settled a node on this job's line, the search goes back and returns its value.
template <class Port>
FH_HD void unwind_to_settled(const KernelArgs& args, const Port& port, WarpStack& stack,
                             Selectivity limits) {
  const Cursor settled = shallowest_settled<Warp>(
      stack, limits, [&](uint64_t key) { return probe_table(args, shared_table(args), key); });
  if (settled.ply == 0) return;
  port.release_from(stack, settled.ply);
  Warp::once([&] { stack.cursor = settled; });
}

}  // namespace foxhound::gpu
