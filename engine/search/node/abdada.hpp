// ABDADA spreads a team over a node's moves: a member that finds a move entered defers it.
#pragma once

#include "engine/search/node/frame.hpp"

namespace foxhound {

// Waiting for the first move makes the tree's longest serial chain, and a warp is slow. So some
// members go on to the others at once, except where the first is expected to make them needless.
template <class Port>
FH_HD bool passes_first_move(const Frame& node, const Port& port, Tuned tuned, uint64_t salt) {
  constexpr int kLargestAlpha = 10000;
  return node.phase == Phase::kMain && !node.has(Frame::kCutNode) &&
         magnitude(points(node.window.alpha)) < kLargestAlpha &&
         port.random_below(8, salt) < tuned.team_spread_eighths();
}

// True if the move, which has been counted, now waits. Otherwise it is this member's to search.
template <class Walk, class Port>
FH_HD bool defer(Walk& walk, const Port& port, Move move, int reduction, bool may_pass_first) {
  Frame& node = walk.node();
  node.set(Frame::kHoldsClaim, port.claim(node.key, move));
  if (node.has(Frame::kHoldsClaim) || node.deferred_count == Ply::kMostDeferred) return false;
  DeferredMove waiting{move, reduction};
  if (node.move_count == 1) {
    if (!may_pass_first) return false;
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
  const int chosen = port.random_below(node.deferred_count, salt);
  const DeferredMove next = waiting[chosen];
  --node.deferred_count;
  Walk::Lanes::once([&] { waiting[chosen] = waiting[node.deferred_count]; });
  return next;
}

}  // namespace foxhound
