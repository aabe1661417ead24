// Every pruning, reduction and extension rule, as a function of a node's frame.
#pragma once

#include "engine/search/node/frame.hpp"

namespace foxhound::selectivity {

inline constexpr int kPlyFraction = 1024;

// 16 times the base-2 logarithm, in straight lines between the powers of two.
FH_HD int sixteenths_log2(int value) {
  const int whole = highest_bit(static_cast<uint32_t>(value));
  return whole * 16 + (value * 16 >> whole) - 16;
}

// The evaluation is so far above beta that no reply within the depth is likely to undo it.
FH_HD bool is_far_above_beta(const Frame& node, Score estimate, Tuned tuned) {
  const int depth = plies(node.depth) - (node.has(Frame::kImproving) ? 1 : 0);
  return plies(node.depth) <= tuned.reverse_futility_depth() &&
         estimate - greater(depth * tuned.reverse_futility_margin(), 20) >= node.window.beta;
}

FH_HD bool tries_null_move(const Frame& node, Score estimate, Tuned tuned) {
  return plies(node.depth) >= tuned.null_move_depth() && estimate >= node.window.beta &&
         node.evaluation >= node.window.beta - 20 * plies(node.depth) + 100;
}

FH_HD Depth null_move_depth(const Frame& node, Score estimate, Tuned tuned) {
  const int surplus = lesser((estimate - node.window.beta) / tuned.null_move_surplus_per_ply(), 3);
  return node.depth - tuned.null_move_reduction() - plies(node.depth) / 3 - surplus;
}

// Whether any of the next three rules can apply.
FH_HD bool is_deep(const Frame& node, Tuned tuned) {
  return plies(node.depth) >= lesser(tuned.internal_reduction_depth(),
                                     lesser(tuned.probcut_depth(), tuned.singular_depth()));
}

// Without a table move the ordering is poor, and the node was evidently not important before.
FH_HD bool reduces_unknown_node(const Frame& node, Tuned tuned) {
  return plies(node.depth) >= tuned.internal_reduction_depth() &&
         node.entry.move() == Move::kNone && node.has(Frame::kPv | Frame::kExpectsCut);
}

inline constexpr int kProbCutReduction = 3;

// Asked first, so that the code is left out of a build whose tunables switch it off.
FH_HD bool uses_probcut(Tuned tuned) { return tuned.probcut_depth() <= plies(Depth::kMax); }

FH_HD bool tries_probcut(const Frame& node, Tuned tuned) {
  if (!uses_probcut(tuned)) return false;
  const bool table_says_no = node.entry.exists() &&
                             node.entry.depth() >= node.depth - kProbCutReduction &&
                             node.entry.score() < node.window.beta + tuned.probcut_margin();
  return plies(node.depth) >= tuned.probcut_depth() && !node.has(Frame::kPv | Frame::kInCheck) &&
         !is_decisive(node.window.beta) && !table_says_no;
}

FH_HD bool tries_singular(const Frame& node, Tuned tuned) {
  return plies(node.depth) >= tuned.singular_depth() && node.entry.depth() >= node.depth - 3 &&
         includes(node.entry.bound(), Bound::kLower) && !is_decisive(node.entry.score());
}

FH_HD Score singular_beta(const Frame& node, Tuned tuned) {
  return node.entry.score() - plies(node.depth) * tuned.singular_margin() / 16;
}

// For the table move, once the best of the others is known to be `others`.
FH_HD int singular_extension(const Frame& node, Score others, Score target, Tuned tuned) {
  constexpr int kMostDoubleExtensions = 6;
  if (others < target) {
    const bool by_far = others < target - tuned.double_extension_margin() &&
                        !node.has(Frame::kPv) && node.double_extensions < kMostDoubleExtensions;
    return by_far ? 2 : 1;
  }
  return node.entry.score() >= node.window.beta || node.has(Frame::kExpectsCut) ? -2 : 0;
}

// For the `move_number`th move, in 1/1024 plies.
FH_HD int base_reduction(Depth depth, int move_number, Tuned tuned) {
  return tuned.reduction_base() +
         (sixteenths_log2(plies(depth)) * sixteenths_log2(move_number) * tuned.reduction_slope() >>
          8);
}

// In plies, for a move that is not the node's first.
FH_HD int late_move_reduction(const Frame& node, int base, RankedMove move, Tuned tuned) {
  int reduction = base;
  if (move.band() == RankedMove::kQuiet) {
    reduction -= move.history() / tuned.reduction_history_divisor();
  } else {
    reduction -= move.band() == RankedMove::kNoisy ? 2 * kPlyFraction : kPlyFraction;
  }
  if (node.has(Frame::kExpectsCut)) reduction += tuned.reduction_cut_node();
  if (node.has(Frame::kWasPv)) reduction -= kPlyFraction;
  if (node.has(Frame::kInCheck)) reduction -= kPlyFraction / 2;
  if (!node.has(Frame::kImproving)) reduction += kPlyFraction / 2;
  return greater(reduction, 0) / kPlyFraction;
}

// Whether this quiet move and all after it can be left out.
FH_HD bool abandons_quiet_moves(const Frame& node, int reduced_depth, RankedMove move,
                                Tuned tuned) {
  const int depth = plies(node.depth);
  const int enough =
      (tuned.late_move_base() + depth * depth) >> (node.has(Frame::kImproving) ? 0 : 1);
  if (depth <= tuned.late_move_depth() && node.move_count >= enough) return true;
  if (node.has(Frame::kInCheck)) return false;
  if (depth <= 4 && move.history() < -tuned.history_pruning_margin() * depth) return true;
  return reduced_depth < tuned.futility_depth() &&
         node.evaluation + tuned.futility_base() + tuned.futility_margin() * reduced_depth <=
             node.window.alpha;
}

inline constexpr int kAnyExchange = -100000;

// The least that a move must gain in its exchange to be searched.
FH_HD int exchange_threshold(const Frame& node, int reduced_depth, bool is_quiet, Tuned tuned) {
  if (plies(node.depth) > tuned.exchange_pruning_depth()) return kAnyExchange;
  return is_quiet ? -tuned.quiet_exchange_margin() * reduced_depth * reduced_depth
                  : -tuned.noisy_exchange_margin() * plies(node.depth);
}

// Far below alpha, only a move that wins material can matter.
FH_HD int quiescence_threshold(const Frame& node, Tuned tuned) {
  const bool is_behind = !node.has(Frame::kInCheck) &&
                         node.evaluation + tuned.quiescence_futility_margin() <= node.window.alpha;
  return is_behind ? 1 : 0;
}

// A reduced move that beat the best so far by much earns a ply, and one that barely did loses one.
FH_HD int verification_adjustment(const Frame& node, Score score) {
  const int lead = score - node.best;
  return (lead > 40 + 2 * plies(node.child_depth) ? 1 : 0) - (lead < 8 ? 1 : 0);
}

FH_HD int history_bonus(Depth depth, Tuned tuned) {
  return lesser(tuned.history_bonus_slope() * plies(depth) - tuned.history_bonus_slope() / 3,
                tuned.history_bonus_limit());
}

}  // namespace foxhound::selectivity
