// A null-window search to the end of the game, one to a lane. Every step looks at one child, so a
// warp's lanes stay together. A node's children are first ranked, and then searched.
//
// Lanes on the same root form a team. They learn each other's results from the table, and pass over
// a child that has enough lanes in it.
#pragma once

#include "gpu/solve/solver_memory.hpp"

namespace foxhound::gpu {

template <class Tactics>
struct alignas(16) SolverFrame {
  using Cells = typename Tactics::Cells;

  typename Tactics::Board board;
  Cells open;      // Moves that may yet reach the target.
  Cells passed;    // Those of them that were crowded, in this round.
  uint64_t order;  // The best eight, a byte each from the lowest: the cell's number and one.
  uint64_t entry;  // Zero if the node is not stored.
  uint32_t slot;
  int8_t best;
  int8_t target;
  uint8_t patience;  // Rounds in which all were crowded, and one until the best move has failed.
  bool keeps_turn;
};

template <class Tactics>
struct SolverLaneState {
  static constexpr int kRanked = 8;

  SolverFrame<Tactics> node;
  typename Tactics::Cells unranked;
  uint32_t ranks[kRanked];  // Each is a promise above a byte of the order, highest first.
  uint32_t best_failed_rank;
  uint32_t root;
  int height;  // Frames in use, `node` included. Zero when it has no root.
  int glance;
  int settled_height;  // Frames above this one are of no more use. Zero for none.
  int settled_bound;
};

template <class Tactics>
struct SolverSlice {
  using Frame = SolverFrame<Tactics>;
  using Lane = SolverLaneState<Tactics>;
  using Cells = typename Tactics::Cells;
  using Seen = typename Tactics::Seen;

  static constexpr int kBlocksPerMultiprocessor = sizeof(Frame) <= 64 ? 4 : 1;

  SolverTable table;
  const Seen* roots;
  uint32_t* ranges;  // For each root.
  const uint32_t* open_roots;
  uint32_t open_count;
  SolverCounters* counters;
  Lane* lanes;
  Frame* stacks;  // By height, and then by lane.
  uint32_t lane_count;
  int steps;

  FH_HD void operator()(uint32_t id) const {
    constexpr int kStepsPerGlance = 4;
    Lane lane = lanes[id];
    uint32_t nodes = 0;
    FH_NO_UNROLL
    for (int step = 0; step < steps; ++step) {
      if (lane.height == 0) {
        if (load_fresh(counters->unsolved) == 0) break;
        begin_test(lane, open_roots[fetch_add(counters->roots_taken, 1) % open_count]);
      }
      if (step % kStepsPerGlance == 0 && lane.height > 0 && lane.settled_height == 0)
        glance(lane, id);
      if (lane.height > 0 && is_finished(lane)) leave(lane, id);
      if (lane.height > 0 && !is_finished(lane)) {
        look_at_a_child(lane, id);
        ++nodes;
      }
    }
    lanes[id] = lane;
    fetch_add(counters->nodes, nodes);
  }

 private:
  static constexpr int8_t kBelowAll = -127;
  static constexpr uint8_t kTrustsBestMove = 0x80;

  FH_HD Frame& frame_at(int height, uint32_t id) const {
    return stacks[size_t{lane_count} * (height - 1) + id];
  }

  FH_HD static bool is_finished(const Lane& lane) {
    return lane.settled_height != 0 || lane.node.best >= lane.node.target || lane.node.open == 0;
  }

  FH_HD static void enter(Lane& lane, const Seen& seen, int target, uint32_t slot, uint64_t entry) {
    lane.node = {seen.board,      seen.moves,     0,         0,
                 entry,           slot,           kBelowAll, static_cast<int8_t>(target),
                 kTrustsBestMove, seen.keeps_turn};
    const bool has_choice = (seen.moves & (seen.moves - 1)) != 0;
    lane.unranked = has_choice && Tactics::is_ranked(Tactics::empties(seen.board)) ? seen.moves : 0;
    for (uint32_t& rank : lane.ranks) rank = 0;
    lane.best_failed_rank = 0;
    ++lane.height;
  }

  FH_HD void begin_test(Lane& lane, uint32_t root) const {
    const ValueRange range = range_in(load_fresh(ranges[root]));
    if (range.lowest == range.highest) return;
    lane.root = root;
    enter(lane, roots[root], Tactics::next_target(range), 0, 0);
  }

  FH_HD void end_test(Lane& lane, int bound) const {
    for (uint32_t known = load_fresh(ranges[lane.root]);;) {
      const ValueRange range = narrowed_by(range_in(known), bound, lane.node.target);
      if (packed_range(range) == known) break;
      const uint32_t found = compare_exchange(ranges[lane.root], known, packed_range(range));
      if (found == known && range.lowest == range.highest) fetch_add(counters->unsolved, ~0U);
      known = found;
    }
    begin_test(lane, lane.root);
  }

  // Asks whether the team has settled one of the nodes above, a different one each time.
  FH_HD void glance(Lane& lane, uint32_t id) const {
    lane.glance = lane.glance + 1 < lane.height ? lane.glance + 1 : 1;
    if (lane.glance >= lane.height) return;
    const Frame& frame = frame_at(lane.glance, id);
    if (lane.glance > 1 && frame.entry == 0) return;
    const ValueRange range = range_in(lane.glance == 1 ? load_fresh(ranges[lane.root])
                                                       : table.refreshed(frame.slot, frame.entry));
    if (!decides(range, frame.target)) return;
    lane.settled_height = lane.glance;
    lane.settled_bound = range.lowest >= frame.target ? range.lowest : range.highest;
  }

  FH_HD void leave(Lane& lane, uint32_t id) const {
    const Frame& node = lane.node;
    const bool is_dropped = lane.settled_height != 0 && lane.height > lane.settled_height;
    const int bound = lane.settled_height != 0 ? lane.settled_bound : node.best;
    if (node.entry != 0) {
      const ValueRange range = narrowed_by(range_in(node.entry), bound, node.target);
      if (lane.settled_height == 0)
        store_through(table.entries[node.slot], (node.entry & ~kRangeBits) | packed_range(range));
      fetch_add(table.crowd(node.slot), -1);
    }
    if (!is_dropped) lane.settled_height = 0;
    if (--lane.height == 0) return end_test(lane, bound);
    const int value = node.keeps_turn ? bound : -bound;
    lane.node = frame_at(lane.height, id);
    lane.unranked = 0;
    if (!is_dropped) note_result(lane.node, value);
  }

  FH_HD static void note_result(Frame& node, int value) {
    node.best = static_cast<int8_t>(greater<int>(node.best, value));
    node.patience &= static_cast<uint8_t>(~kTrustsBestMove);
  }

  FH_HD static Cells next_to_search(Frame& node) {
    if ((node.open & ~node.passed) == 0) {
      node.passed = 0;
      ++node.patience;
    }
    const Cells waiting = node.open & ~node.passed;
    for (uint64_t order = node.order; order != 0; order >>= 8) {
      const Cells cell = Cells{1} << ((order & 0xFF) - 1);
      if ((cell & waiting) != 0) return cell;
    }
    const Cells likeliest = Tactics::likeliest(node.board, waiting);
    return likeliest & -likeliest;
  }

  FH_HD void look_at_a_child(Lane& lane, uint32_t id) const {
    Frame& node = lane.node;
    const bool is_ranking = lane.unranked != 0;
    const Cells cell = is_ranking ? lane.unranked & -lane.unranked : next_to_search(node);
    const Seen child = Tactics::after(node.board, cell);
    const int target = child.keeps_turn ? node.target : 1 - node.target;
    const int empties = Tactics::empties(child.board);
    const int breadth = Tactics::breadth(empties, target);
    ValueRange range = child.range;
    uint32_t slot = 0;
    uint64_t entry = 0;
    if (breadth >= 0 && !decides(range, target)) {
      slot = table.slot_of(child.board.hash(), empties);
      entry = table.refreshed(slot, SolverTable::entry_of(child.board.second_hash(), range));
      range = range_in(entry);
    }
    const bool is_decided = decides(range, target);
    if (is_decided) {
      const int bound = range.lowest >= target ? range.lowest : range.highest;
      const uint8_t patience = node.patience;
      note_result(node, child.keeps_turn ? bound : -bound);
      if (is_ranking) node.patience = patience;
      node.open &= ~cell;
    }
    if (is_ranking) {
      rank(lane, cell, Tactics::promise(child, cell) << 8 | (lowest_bit(cell) + 1), is_decided);
    } else if (!is_decided && (entry == 0 || has_room(node, cell, slot, breadth))) {
      node.open &= ~cell;
      frame_at(lane.height, id) = node;
      enter(lane, child, target, slot, entry);
    }
  }

  FH_HD static void rank(Lane& lane, Cells cell, uint32_t rank, bool has_failed) {
    if (has_failed) lane.best_failed_rank = greater(lane.best_failed_rank, rank);
    uint32_t sinking = has_failed ? 0 : rank;
    for (uint32_t& held : lane.ranks) {
      const uint32_t lower = lesser(held, sinking);
      held = greater(held, sinking);
      sinking = lower;
    }
    lane.unranked &= ~cell;
    if (lane.unranked != 0) return;
    for (int i = 0; i < Lane::kRanked; ++i)
      lane.node.order |= uint64_t{lane.ranks[i] & 0xFF} << 8 * i;
    if (lane.best_failed_rank > lane.ranks[0]) lane.node.patience = 0;
  }

  // While the best move may make the others needless, it takes all the lanes that it can use.
  // After it has failed they will all be needed, so the lanes spread evenly.
  FH_HD bool has_room(Frame& node, Cells cell, uint32_t slot, int breadth) const {
    constexpr int kRoomForAll = 30;
    const bool trusts = (node.patience & kTrustsBestMove) != 0;
    const int doublings = (trusts ? breadth : 0) + 2 * (node.patience & ~kTrustsBestMove);
    const bool is_only_move = node.open == cell;
    const int room = 1 << (is_only_move ? kRoomForAll : lesser(doublings, kRoomForAll));
    int32_t& crowd = table.crowd(slot);
    if (load_fresh(crowd) < room) {
      if (fetch_add(crowd, 1) < room) return true;
      fetch_add(crowd, -1);
    }
    node.passed |= cell;
    return false;
  }
};

}  // namespace foxhound::gpu
