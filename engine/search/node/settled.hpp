// Dropping work that another searcher has finished meanwhile.
#pragma once

#include "engine/search/node/frame.hpp"

namespace foxhound {

// A mate is shown with its whole line, which no entry holds.
FH_HD bool settles_pv(Score stored, bool trusts_pv) { return trusts_pv && !is_proven(stored); }

// Whether an entry answers a search of this depth and window, `ply` plies below the root.
FH_HD bool answers(TableEntry entry, Depth depth, Window window, int ply, Selectivity limits) {
  const bool is_deep_enough = limits.pruning ? entry.depth() >= depth : entry.depth() == depth;
  return is_deep_enough && settles(seen_from_earlier(entry.score(), ply), entry.bound(), window);
}

// Probes each node on a paused search's line again, a lane to each. Returns the cursor that leaves
// the shallowest one that is settled, with ply zero if none is.
template <class Lanes, class Stack, class ProbeTable>
FH_HD Cursor shallowest_settled(const Stack& stack, Selectivity limits, ProbeTable probe) {
  const uint32_t shallowest = Lanes::max_of(stack.cursor.ply, [&](int ply) -> uint32_t {
    const Ply& here = stack.at(ply);
    const Frame& frame = here.frame;
    if (ply == 0 || frame.phase == Phase::kQuiescence) return 0;
    const bool is_trial = frame.phase != Phase::kMain;
    const TableEntry entry = probe(frame.key);
    if (frame.has(Frame::kPv) && !settles_pv(entry.score(), limits.table_settles_pv)) return 0;
    // A node that has found a move has raised its alpha, and knows more than an upper bound does.
    if (entry.bound() == Bound::kUpper && frame.best_move != Move::kNone) return 0;
    // An entry that the node saw on entry, and did not accept, is no news.
    if (entry.with_move(Move::kNone).word() == frame.entry.with_move(Move::kNone).word()) return 0;
    if (!answers(entry, is_trial ? here.saved_depth : frame.depth,
                 is_trial ? here.saved_window : frame.window, ply, limits))
      return 0;
    return static_cast<uint32_t>(kMaxPly - ply) << 16 |
           static_cast<uint16_t>(points(seen_from_earlier(entry.score(), ply)));
  });
  if (shallowest == 0) return {};
  return {kMaxPly - static_cast<int>(shallowest >> 16), true,
          Score(static_cast<int16_t>(shallowest))};
}

}  // namespace foxhound
