// The kernel in which a perft spends its time: the two plies below each link.
#pragma once

#include "gpu/perft/steps.hpp"
#include "gpu/runtime/warp.hpp"

namespace foxhound::gpu {

// A lane takes a position and sums its easy replies. Positions differ widely in their hard moves,
// so the lanes pool those, and play them 32 at a time.
template <PerftTree Tree>
struct LeafWarp {
  using Node = typename Tree::Node;

  static constexpr int kBlocksPerMultiprocessor = 5;
  static constexpr uint32_t kPoolSize = 1024;
  static_assert(kPoolSize >= kMaxMoves);

  // A warp's own shared memory.
  struct Scratch {
    Node nodes[kLanes];
    uint32_t leaves[kLanes];
    uint32_t pool[kPoolSize];  // Each is a move, and above it the lane whose move it is.
    uint32_t pooled;           // May exceed kPoolSize, and then `pool` has gaps.
  };

  const Node* parents;
  const Link* links;
  uint32_t link_count;
  uint32_t* tallies;  // For each parent.

  // All lanes enter.
  FH_HD void operator()(uint32_t warp, Scratch& scratch) const {
    const Link* own_links = links + size_t{warp} * kLanes;
    const int lanes = static_cast<int>(lesser<uint32_t>(kLanes, link_count - warp * kLanes));
    Warp::for_each(lanes, [&](int lane) {
      const Link link = own_links[lane];
      scratch.nodes[lane] = Tree::child(Node(parents[link.parent]), link.move);
    });
    FH_NO_UNROLL
    for (int first = 0, width = kLanes; first < lanes;) {
      if (count_lanes(first, lesser(first + width, lanes), scratch)) {
        first += width;
      } else {
        width /= 2;
      }
    }
    Warp::for_each(
        lanes, [&](int lane) { fetch_add(tallies[own_links[lane].parent], scratch.leaves[lane]); });
  }

 private:
  struct PoolWriter {
    Scratch& scratch;
    uint32_t lane;

    template <class MoveTo>
    FH_HD void add_each(uint64_t targets, MoveTo move_to) {
      if (targets == 0) return;
      const uint32_t moves = count_bits(targets);
      uint32_t at = fetch_add(scratch.pooled, moves);
      if (at + moves > kPoolSize) return;
      do {
        scratch.pool[at++] = lane << kMoveBits | code(move_to(take_any_square(targets)));
      } while (targets != 0);
    }
  };

  // False if the hard moves of these lanes overflow the pool.
  FH_HD static bool count_lanes(int first, int end, Scratch& scratch) {
    Warp::once([&] { scratch.pooled = 0; });
    Warp::each([&](int lane) {
      if (lane < first || lane >= end) return;
      PoolWriter hard{scratch, static_cast<uint32_t>(lane)};
      scratch.leaves[lane] = Tree::count_easy_replies(Node(scratch.nodes[lane]), hard);
    });
    Warp::sync();
    const uint32_t pooled = scratch.pooled;
    if (pooled > kPoolSize) return false;
    Warp::for_each(static_cast<int>(pooled), [&](int i) {
      const uint32_t lane = scratch.pool[i] >> kMoveBits;
      const auto move = Move(scratch.pool[i] & ((1U << kMoveBits) - 1));
      fetch_add(scratch.leaves[lane], Tree::count_replies(Node(scratch.nodes[lane]), move));
    });
    return true;
  }
};

}  // namespace foxhound::gpu
