// How a node reads the correction history, and what it teaches the histories.
#pragma once

#include "engine/search/node/selectivity.hpp"

namespace foxhound {

template <class Walk>
FH_HD int16_t& correction_counter(Walk& walk, History history, int part) {
  const auto last_move = static_cast<uint32_t>(walk.above(1).slot);
  const uint32_t move_keys = last_move << 16 | ((last_move * 1237 + walk.above(2).slot) & 0xFFFF);
  const uint64_t keys = part < 4 ? walk.board().structure_keys() : move_keys;
  return history.correction(part, walk.board().side(),
                            static_cast<uint32_t>(keys >> (16 * part & 63)));
}

template <class Walk>
FH_HD void prefetch_corrections([[maybe_unused]] Walk& walk, [[maybe_unused]] History history) {
  if constexpr (HasStructureKeys<typename Walk::State> && !Walk::Lanes::kIsWarp) {
    for (int part = 0; part < History::kCorrections; ++part)
      prefetch_on_host(&correction_counter(walk, history, part));
  }
}

// How far the evaluation has been off in positions like this one, in points.
template <class Walk>
FH_HD int correction_at([[maybe_unused]] Walk& walk, [[maybe_unused]] History history,
                        [[maybe_unused]] Tuned tuned) {
  if constexpr (HasStructureKeys<typename Walk::State>) {
    return Walk::Lanes::sum_of(History::kCorrections,
                               [&](int part) {
                                 const int weight = part == 0   ? tuned.correction_pawns()
                                                    : part <= 2 ? tuned.correction_non_pawns()
                                                    : part == 3 ? tuned.correction_minors()
                                                    : part == 4 ? tuned.correction_last_moves()
                                                                : tuned.correction_last_move();
                                 return read_counter(correction_counter(walk, history, part)) *
                                        weight;
                               }) /
           (2 * History::kLimit);
  }
  return 0;
}

// Records how far the search's result was from the evaluation, where it shows that.
template <class Walk>
FH_HD void learn_correction([[maybe_unused]] Walk& walk, [[maybe_unused]] Bound bound,
                            [[maybe_unused]] History history, [[maybe_unused]] Tuned tuned) {
  if constexpr (HasStructureKeys<typename Walk::State>) {
    const Frame& node = walk.node();
    const int error = node.best - node.static_eval;
    if (node.has(Frame::kInCheck | Frame::kBestIsNoisy) ||
        !includes(bound, error > 0 ? Bound::kLower : Bound::kUpper))
      return;
    const int bonus = clamped(error * plies(node.depth) * tuned.correction_rate() / 16,
                              -tuned.correction_limit(), tuned.correction_limit());
    Walk::Lanes::for_each(History::kCorrections, [&](int part) {
      int16_t& counter = correction_counter(walk, history, part);
      write_counter(counter, History::nudged(read_counter(counter), bonus));
    });
  }
}

// Rewards the best move and penalises the others that were tried. A noisy success says nothing
// about quiet moves.
template <class Walk>
FH_HD void learn_from_best_move(Walk& walk, History history, Tuned tuned) {
  using Lanes = typename Walk::Lanes;
  const Ply& here = walk.here();
  const History::Key best = here.best_tried;
  const Frame& node = walk.node();
  // A success that was not expected, or is a large one, counts as a ply deeper.
  const int depth = plies(node.depth) + (node.static_eval <= node.window.alpha ? 1 : 0) +
                    (node.best > node.window.beta + tuned.history_bonus_margin() ? 1 : 0);
  int bonus = lesser(tuned.history_bonus_slope() * depth - tuned.history_bonus_offset(),
                     tuned.history_bonus_limit());
  // A first move that succeeds at a glance teaches little.
  if (node.tried_count == 1 && plies(node.depth) <= 2)
    bonus = bonus * tuned.history_easy_share() / 64;
  const int malus = lesser(tuned.history_malus_slope() * depth - tuned.history_malus_offset(),
                           tuned.history_malus_limit());
  const Move killer = node.best_move;
  if (best.is_quiet()) Lanes::once([&] { walk.here().killer = killer; });

  FH_NO_UNROLL
  for (int table = 0; table < (best.is_quiet() ? History::kTables : 1); ++table) {
    Lanes::update_each(
        node.tried_count, history.counters() + here.rows.starts[table],
        [&](int i) {
          const History::Key tried = here.tried[i];
          return (tried.is_quiet() ? best.is_quiet() : table == 0) ? tried.column(table) : -1;
        },
        [&](int column, int value) {
          const int change = column == best.column(table) ? bonus : -malus;
          const bool is_noisy = table == 0 && History::is_noisy_counter(column);
          return History::nudged(value,
                                 is_noisy ? change * tuned.history_noisy_share() / 64 : change);
        });
  }
}

// Nudges the first `tables` counters of the move that is being searched at `ply`, if that is quiet.
template <class Lanes>
FH_HD void learn_about_move(const Ply& ply, History history, int tables, int bonus) {
  if (ply.frame.slot >= kMoveSlots) return;
  const History::Key move = ply.tried[ply.frame.tried_count - 1];
  Lanes::update_each(
      tables, history.counters(),
      [&](int table) { return static_cast<int>(ply.rows.starts[table]) + move.column(table); },
      [&](int /*counter*/, int value) { return History::nudged(value, bonus); });
}

// These two give the bonus of the move that led to `node`. An early one that the table refutes was
// a poor choice.
FH_HD int table_cut_bonus(const Frame& node, const Frame& parent, Tuned tuned) {
  return parent.move_count > 3 ? 0 : -clamped(plies(node.depth), 0, 5) * tuned.table_cut_malus();
}

// One after which the opponent found nothing was good.
FH_HD int fail_low_bonus(const Frame& node, Tuned tuned) {
  const int surprise = node.best < node.static_eval - tuned.fail_low_surprise() ? 1 : 0;
  const int weight = 1 + surprise + (node.has(Frame::kCutNode) ? 1 : 0);
  return weight * lesser(plies(node.depth), 10) * tuned.fail_low_bonus();
}

// So was one that raised the mover's static evaluation.
template <class Walk>
FH_HD void learn_from_static_eval(Walk& walk, History history, Tuned tuned) {
  if (!selectivity::has_evaluation(walk.above(1))) return;
  const int gain = -selectivity::gain_since(walk.above(1), walk.node());
  learn_about_move<typename Walk::Lanes>(
      (&walk.here())[-1], history, History::kThreat + 1,
      clamped(gain * tuned.static_history_slope() / 8 + tuned.static_history_offset(),
              -tuned.static_history_limit(), tuned.static_history_limit()));
}

}  // namespace foxhound
