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

// In a decided position evaluations swing far beyond every margin, and the search would spend
// itself on winning more men in place of mating. So only an eighth of the excess counts.
FH_HD int compressed(int evaluation, Tuned tuned) {
  const int ordinary = clamped(evaluation, -tuned.decided_score(), tuned.decided_score());
  return ordinary + (evaluation - ordinary) / 8;
}

FH_HD bool has_evaluation(const Frame& node) { return node.static_eval != -Score::kInfinite; }

// The further an evaluation is from level, the more it errs.
FH_HD int widened(int margin, const Frame& node, Tuned tuned) {
  const int imbalance = lesser(magnitude(points(node.static_eval)), 300) - 90;
  return margin + margin * imbalance * tuned.margin_imbalance() / 16384;
}

// What the opponent's move from `parent` added to the evaluation of the side that is now to move.
FH_HD int gain_since(const Frame& parent, const Frame& node) {
  return points(node.static_eval) + points(parent.static_eval);
}

// In plies. A reduced move that turns out to improve the position earns one back, and the reply to
// one that does not loses one.
FH_HD int hindsight(const Frame& node, const Frame& parent, Tuned tuned) {
  if (node.reduction() == 0 || !has_evaluation(parent)) return 0;
  const int gain = gain_since(parent, node);
  if (node.reduction() >= tuned.hindsight_reduction() && gain < 0) return 1;
  return plies(node.depth) >= 2 && gain > tuned.hindsight_margin() && !node.has(Frame::kWasPv) ? -1
                                                                                               : 0;
}

// Reverse futility pruning: so far above beta that no reply within the depth is likely to undo it.
FH_HD bool rfp_cuts(const Frame& node, const Frame& parent, Score estimate, int correction,
                    Tuned tuned) {
  const int depth = plies(node.depth);
  const int last_gain = has_evaluation(parent) ? clamped(gain_since(parent, node), -64, 64) : 0;
  const int margin = depth * tuned.rfp_margin() + depth * depth * tuned.rfp_square() / 16 -
                     (node.has(Frame::kImproving) ? tuned.rfp_improving() : 0) +
                     magnitude(correction) * tuned.rfp_correction() / 64 +
                     (node.has(Frame::kWasPv) ? tuned.rfp_was_pv() : 0) -
                     (node.entry.exists() ? 0 : tuned.rfp_no_entry()) -
                     last_gain * tuned.rfp_last_gain() / 32;
  // An entry that is much too shallow may lift the evaluation only a little.
  const Score trusted = node.entry.depth() + 3 < node.depth
                            ? lesser(estimate, node.static_eval + tuned.rfp_table_lead())
                            : estimate;
  return depth <= tuned.rfp_depth() &&
         trusted - greater(widened(margin, node, tuned), tuned.rfp_least()) >= node.window.beta;
}

// Razoring: so far below alpha that only a noisy move could help. A side that is winning may be
// giving men up for a mate.
FH_HD bool razors(const Frame& node, Score estimate, Tuned tuned) {
  constexpr int kWinning = 300;
  const int reach = plies(node.depth) + 1;
  return plies(node.depth) <= tuned.razoring_depth() && points(node.window.alpha) < kWinning &&
         estimate + widened(tuned.razoring_margin() * reach * reach, node, tuned) <
             node.window.alpha;
}

// Null-move pruning.
FH_HD bool tries_nmp(const Frame& node, Score estimate, Tuned tuned) {
  return plies(node.depth) >= tuned.nmp_depth() && estimate >= node.window.beta &&
         !node.has(Frame::kIsVerifying) && node.has(Frame::kCutNode) &&
         node.static_eval >=
             node.window.beta - tuned.nmp_margin_slope() * plies(node.depth) + tuned.nmp_margin();
}

FH_HD Depth nmp_depth(const Frame& node, Score estimate, Tuned tuned) {
  const int surplus = lesser((estimate - node.window.beta) * tuned.nmp_surplus(), 3 * kPlyFraction);
  return node.depth -
         (tuned.nmp_reduction() + plies(node.depth) * tuned.nmp_slope() + surplus) / kPlyFraction;
}

// Internal iterative reduction. Without a table move the ordering is poor, and the node was
// evidently not important before.
FH_HD bool iir_reduces(const Frame& node, Tuned tuned) {
  return plies(node.depth) >= tuned.iir_depth() && node.entry.move() == Move::kNone &&
         node.has(Frame::kPv | Frame::kCutNode);
}

FH_HD bool table_move_failed_high(const Frame& node) {
  return node.entry.move() != Move::kNone && node.entry.depth() >= node.depth - 3 &&
         includes(node.entry.bound(), Bound::kLower) && !is_proven(node.entry.score());
}

FH_HD bool tries_singular(const Frame& node, Tuned tuned) {
  return plies(node.depth) >= tuned.singular_depth() && table_move_failed_high(node);
}

FH_HD Score singular_beta(const Frame& node, Tuned tuned) {
  const bool left_pv = node.has(Frame::kWasPv) && !node.has(Frame::kPv);
  return node.entry.score() - tuned.singular_base() -
         plies(node.depth) * (tuned.singular_margin() + (left_pv ? tuned.singular_was_pv() : 0)) /
             64;
}

// For the table move, once the best of the others is known to be `others`.
FH_HD int singular_extension(const Frame& node, Score others, Score target, Tuned tuned) {
  if (others == -Score::kInfinite) return 1;
  if (others < target) {
    const int lead = target - others - (node.has(Frame::kPv) ? tuned.double_extension_pv() : 0);
    return 1 + (lead > tuned.double_extension_margin() ? 1 : 0) +
           (lead > tuned.triple_extension_margin() && !node.has(Frame::kTableMoveIsNoisy) ? 1 : 0);
  }
  return node.entry.score() >= node.window.beta || node.has(Frame::kCutNode) ? -2 : 0;
}

// Too shallow for that test, a move that lifts a poor evaluation over beta counts as singular.
FH_HD int shallow_singular_extension(const Frame& node, Tuned tuned) {
  return node.has(Frame::kCutNode) && !node.has(Frame::kInCheck) && table_move_failed_high(node) &&
                 node.static_eval + tuned.shallow_singular_margin() <= node.window.alpha
             ? 1
             : 0;
}

// For the `move_number`th move, in 1/1024 plies.
FH_HD int lmr_base(Depth depth, int move_number, Tuned tuned) {
  return tuned.lmr_base() +
         (sixteenths_log2(plies(depth)) * sixteenths_log2(move_number) * tuned.lmr_slope() >> 8);
}

// What the rules below know of a move.
struct Candidate {
  RankedMove::Band band;
  bool gives_check;
  int history;
  int lag;  // How far a quiet move's merit is behind that of the node's most promising one.
  int base_reduction;  // In 1/1024 plies, by its place in the order and its history.

  FH_HD bool is_quiet() const { return band == RankedMove::kQuiet; }
  FH_HD int reduced_depth(const Frame& node) const {
    return greater(plies(node.depth) - 1 - base_reduction / kPlyFraction, 0);
  }
};

FH_HD Candidate candidate(const Frame& node, RankedMove::Band band, bool gives_check, int history,
                          int lag, Tuned tuned) {
  const int weight = band == RankedMove::kQuiet ? tuned.lmr_history() : tuned.lmr_noisy_history();
  return {band, gives_check, history, lag,
          lmr_base(node.depth, node.move_count + 1, tuned) - history * weight / kPlyFraction};
}

// Late-move reduction in plies, for a move that is not the node's first.
FH_HD int lmr(const Frame& node, Candidate move, bool enters_threat, int correction,
              int child_cutoffs, Tuned tuned) {
  int reduction = move.base_reduction - magnitude(correction) * tuned.lmr_correction() / 4;
  if (move.is_quiet()) {
    reduction += move.lag * tuned.lmr_lag() / kPlyFraction - tuned.lmr_quiet();
    // A move that enters a threat and yet passes its exchange is seldom idle.
    if (enters_threat) reduction -= tuned.lmr_into_threat();
    const int deficit = has_evaluation(node) ? node.window.alpha - node.static_eval : 0;
    reduction += clamped(deficit, -64, 96) * tuned.lmr_deficit();
  } else {
    reduction -= move.band == RankedMove::kNoisy ? tuned.lmr_noisy() : tuned.lmr_bad_noisy();
  }
  if (move.gives_check) reduction -= tuned.lmr_gives_check();
  if (node.has(Frame::kCutNode)) reduction += tuned.lmr_cut_node();
  if (node.has(Frame::kWasPv)) reduction -= tuned.lmr_was_pv();
  if (node.has(Frame::kPv)) reduction -= tuned.lmr_pv();
  if (node.has(Frame::kInCheck)) reduction -= tuned.lmr_in_check();
  if (node.has(Frame::kTableMoveIsNoisy)) reduction += tuned.lmr_table_move_noisy();
  if (!node.has(Frame::kImproving)) reduction += tuned.lmr_not_improving();
  if (node.best_move != Move::kNone) reduction += tuned.lmr_alpha_raised();
  if (node.entry.exists()) {
    if (node.entry.score() <= node.window.alpha) reduction += tuned.lmr_table_fails_low();
    if (node.entry.depth() >= node.depth) reduction -= tuned.lmr_table_deep();
  }
  if (child_cutoffs > 2) reduction += tuned.lmr_cutoffs();
  return greater(reduction, 0) / kPlyFraction;
}

// Late-move pruning.
FH_HD bool lmp_prunes(const Frame& node, Candidate move, Tuned tuned) {
  const int square = plies(node.depth) * plies(node.depth);
  const int enough = node.has(Frame::kImproving)
                         ? tuned.lmp_improving_base() + tuned.lmp_improving_slope() * square
                         : tuned.lmp_base() + tuned.lmp_slope() * square;
  return node.move_count * 64 >=
         enough + (move.history * tuned.lmp_history() - move.lag * tuned.lmp_lag()) / 1024;
}

// How far a quiet move might lift the evaluation.
FH_HD int futility_margin(const Frame& node, Candidate move, Tuned tuned) {
  const int table_lead = clamped(node.entry.score() - node.static_eval, -100, 100);
  const int by_table = tuned.futility_entry() - table_lead * tuned.futility_table() / 64;
  const int by_merit = move.history * tuned.futility_history() - move.lag * tuned.futility_lag();
  return tuned.futility_base() + tuned.futility_margin() * move.reduced_depth(node) +
         by_merit / History::kLimit - lesser(node.move_count, 8) * tuned.futility_count() +
         (node.entry.exists() ? by_table : 0);
}

// Late-move, history and futility pruning: whether this quiet move and all after it can be left
// out.
FH_HD bool skips_quiet_moves(const Frame& node, Candidate move, Tuned tuned) {
  if (move.gives_check) return false;
  if (lmp_prunes(node, move, tuned)) return true;
  if (node.has(Frame::kInCheck)) return false;
  const int depth = plies(node.depth);
  if (depth <= 4 && move.history < -tuned.history_pruning_margin() * depth) return true;
  return move.reduced_depth(node) < tuned.futility_depth() &&
         node.static_eval + widened(futility_margin(node, move, tuned), node, tuned) <=
             node.window.alpha;
}

// Where even a quiet move with a good history would be left out, only checks need ranking.
FH_HD bool wants_only_checks(const Frame& node, Tuned tuned) {
  if (node.has(Frame::kInCheck) || is_proven_loss(node.best)) return false;
  const Candidate hopeful =
      candidate(node, RankedMove::kQuiet, false, tuned.hopeful_history(), 0, tuned);
  return skips_quiet_moves(node, hopeful, tuned);
}

// Futility pruning of a noisy move that loses its exchange.
FH_HD bool is_futile_sacrifice(const Frame& node, Candidate move, Tuned tuned) {
  return !move.gives_check && !node.has(Frame::kInCheck) &&
         plies(node.depth) <= tuned.bad_noisy_depth() &&
         node.static_eval + tuned.bad_noisy_margin() * plies(node.depth) <= node.window.alpha;
}

inline constexpr int kAnyExchange = -100000;

// Static exchange pruning: the least that a move must gain to be searched.
FH_HD int see_threshold(const Frame& node, Candidate move, Tuned tuned) {
  if (move.is_quiet()) {
    return -tuned.see_quiet_margin() * move.reduced_depth(node) * move.reduced_depth(node) -
           (move.gives_check ? tuned.see_check_margin() * plies(node.depth) : 0);
  }
  return -tuned.see_noisy_margin() * plies(node.depth) -
         move.history * tuned.see_noisy_history() / kPlyFraction;
}

// Far below alpha, only a move that wins enough material can matter. One with a good history may
// be worth more than its exchange.
FH_HD int qsearch_threshold(const Frame& node, int history, Tuned tuned) {
  const int credit = history * tuned.qsearch_history() / 1024;
  const int deficit =
      node.window.alpha - node.static_eval - tuned.qsearch_futility_margin() - credit;
  if (node.has(Frame::kInCheck) || deficit < 0) return -credit;
  return 1 + deficit * tuned.qsearch_futility_slope() / 64;
}

// A reduced move that beat the best so far by much earns a ply, and one that barely did loses one.
FH_HD int lmr_research_adjustment(const Frame& node, Score score, Tuned tuned) {
  const int lead = score - node.best;
  return (lead > tuned.lmr_deeper_margin() + plies(node.child_depth) ? 1 : 0) -
         (lead < tuned.lmr_shallower_margin() ? 1 : 0);
}

// A cut-off from a shallow look overstates its case, so `sixty_fourths` of its lead is taken off.
FH_HD Score towards_beta(Score score, Score beta, int sixty_fourths) {
  return is_proven(score) || is_proven(beta) ? score : score - (score - beta) * sixty_fourths / 64;
}

}  // namespace foxhound::selectivity
