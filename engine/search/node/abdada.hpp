// ABDADA spreads a team over a node's moves: a member that finds a move entered defers it.
#pragma once

#include "engine/search/node/frame.hpp"

namespace foxhound {

// A member's mark on a move that it is inside. A collision only loses one.
struct Claim {
  uint64_t key;
  Move move;

  FH_HD uint32_t hash() const { return static_cast<uint32_t>(key >> 32) + code(move) * 0x9E37U; }
  FH_HD uint32_t tag() const { return (static_cast<uint32_t>(key) + code(move)) | 1U << 31; }
};

// Another number for each member.
template <class Port>
FH_HD int random_below(int count, const Port& port, uint64_t salt) {
  return static_cast<int>(scale_hash(mix_bits(salt + port.member() * kGoldenRatio), count));
}

// Waiting for the first move makes the tree's longest serial chain. So some members go on to the
// others at once, except where the first is expected to make them needless.
template <class Port>
FH_HD bool passes_first_move(const Frame& node, const Port& port, uint64_t salt) {
  constexpr int kLargestAlpha = 10000;
  return node.phase == Phase::kMain && !node.has(Frame::kCutNode) &&
         magnitude(points(node.window.alpha)) < kLargestAlpha &&
         random_below(8, port, salt) < port.spread_eighths();
}

// True if the move, which has been counted, now waits. Otherwise it is this member's to search.
template <class Walk, class Port>
FH_HD bool defer(Walk& walk, const Port& port, Move move, int reduction, bool prunes,
                 uint64_t salt) {
  Frame& node = walk.node();
  node.set(Frame::kHoldsClaim, port.claim({node.key, move}));
  if (node.has(Frame::kHoldsClaim) || node.deferred_count == Ply::kMostDeferred) return false;
  DeferredMove waiting{move, reduction};
  if (node.move_count == 1) {
    if (!prunes || !passes_first_move(node, port, salt)) return false;
    // Pruning waits for a move that avoids a loss, so this assumes one.
    constexpr int kAssumedDeficit = 500;
    node.best = node.window.alpha - kAssumedDeficit;
    waiting = DeferredMove::first(move, node.child_depth);
  }
  Walk::Lanes::once([&] { walk.here().deferred[node.deferred_count] = waiting; });
  ++node.deferred_count;
  return true;
}

// In random order, so that the team spreads over them. At least one is waiting.
template <class Walk, class Port>
FH_HD DeferredMove take_deferred_move(Walk& walk, const Port& port, uint64_t salt) {
  Frame& node = walk.node();
  DeferredMove* waiting = walk.here().deferred;
  const int chosen = random_below(node.deferred_count, port, salt);
  const DeferredMove next = waiting[chosen];
  --node.deferred_count;
  Walk::Lanes::once([&] { waiting[chosen] = waiting[node.deferred_count]; });
  return next;
}

// Gives up the claims of the frames from `first_ply` to a paused search's end, a lane to each.
template <class Lanes, class Stack, class Release>
FH_HD void release_claims(const Stack& stack, int first_ply, Release release) {
  Lanes::for_each(stack.cursor.ply - first_ply, [&](int i) {
    const Frame& frame = stack.at(first_ply + i).frame;
    if (frame.has(Frame::kHoldsClaim)) release(Claim{frame.key, frame.move});
  });
}

}  // namespace foxhound
