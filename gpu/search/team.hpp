// How a shared job keeps up with the others, between steps of its own search.
#pragma once

#include "gpu/search/warp_port.hpp"

namespace foxhound::gpu {

// Gives up the claims of the frames from `first_ply` to the paused search's end.
template <class Port>
FH_HD void release_claims(const Port& port, const WarpStack& stack, int first_ply) {
  Warp::for_each(stack.cursor.ply - first_ply, [&](int i) {
    const Frame& frame = stack.at(first_ply + i).frame;
    if (frame.has(Frame::kHoldsClaim)) port.release_by_lane(frame.key, frame.move);
  });
}

// If another has settled a node on this job's line, the search goes back and returns its value.
template <class Port>
FH_HD void unwind_to_settled(const KernelArgs& args, const Port& port, WarpStack& stack,
                             Selectivity limits) {
  const Cursor settled = shallowest_settled<Warp>(
      stack, limits, [&](uint64_t key) { return probe_table(args, shared_table(args), key); });
  if (settled.ply == 0) return;
  release_claims(port, stack, settled.ply);
  Warp::once([&] { stack.cursor = settled; });
}

}  // namespace foxhound::gpu
