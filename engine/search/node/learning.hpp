// How a finished node updates the history.
#pragma once

#include "engine/search/node/selectivity.hpp"

namespace foxhound {

template <class Board>
FH_HD Score corrected(Score evaluation, [[maybe_unused]] const Board& board,
                      [[maybe_unused]] History history, [[maybe_unused]] Tuned tuned) {
  if constexpr (HasStructureKeys<typename Board::State>) {
    const uint32_t keys = board.structure_keys();
    const int sum = Board::Lanes::sum_of(
        3, [&](int part) { return history.correction(board.side(), keys, part); });
    return as_evaluation(points(evaluation) + sum * tuned.correction_weight() / History::kLimit);
  }
  return evaluation;
}

// Records how far the search's result was from the evaluation, where it shows that.
template <class Board>
FH_HD void learn_correction([[maybe_unused]] const Frame& node, [[maybe_unused]] Bound bound,
                            [[maybe_unused]] const Board& board, [[maybe_unused]] History history) {
  if constexpr (HasStructureKeys<typename Board::State>) {
    const int error = node.best - node.evaluation;
    if (node.has(Frame::kInCheck | Frame::kBestIsNoisy) ||
        !includes(bound, error > 0 ? Bound::kLower : Bound::kUpper))
      return;
    const int bonus =
        clamped(error * plies(node.depth) * 2, -History::kLimit / 4, History::kLimit / 4);
    const uint32_t keys = board.structure_keys();
    Board::Lanes::for_each(3, [&](int part) {
      int16_t& counter = history.correction(board.side(), keys, part);
      counter = History::nudged(counter, bonus);
    });
  }
}

// Rewards the last move tried, which cut the node off, and penalises those before it. A noisy
// success says nothing about quiet moves.
template <class Walk>
FH_HD void learn_from_cutoff(Walk& walk, History history, Tuned tuned) {
  using Lanes = typename Walk::Lanes;
  const int count = walk.node().tried_count;
  const uint16_t* tried = walk.here().tried;
  const int winner = tried[count - 1];
  const int bonus = selectivity::history_bonus(walk.node().depth, tuned);
  const bool winner_is_quiet = History::is_quiet(winner);
  const Move killer = walk.node().move;
  if (winner_is_quiet) Lanes::once([&] { walk.here().killer = killer; });

  // The moves' own counters, then those that follow each of the last two moves.
  FH_NO_UNROLL
  for (int plies_up = 0; plies_up < (winner_is_quiet ? 3 : 1); ++plies_up) {
    const bool is_own = plies_up == 0;
    int16_t* row = is_own ? history.counters() : history.following(walk.above(plies_up).slot);
    const auto column = [&](int counter) {
      return is_own ? counter : History::slot_of_quiet(counter);
    };
    Lanes::update_each(
        count, row,
        [&](int i) {
          return (History::is_quiet(tried[i]) ? winner_is_quiet : is_own) ? column(tried[i]) : -1;
        },
        [&](int at, int value) {
          return History::nudged(value, at == column(winner) ? bonus : -bonus);
        });
  }
}

}  // namespace foxhound
