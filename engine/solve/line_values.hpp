// What both devices' solvers know about games in which a move fills a cell and the first line wins.
//
// A win's value is the number of moves that the winner would still have had, the winning one
// included. It does not depend on the path, and a bound on it limits the depth of a search.
//
// A `Board` is made from a `Position`, and has:
//   empties(), hash(), can_win_now()
//   second_hash()              with hash(), tells positions apart in a table of any size
//   safe_cells()               those to play after which the opponent cannot win at once
//   after(cell)
//   promise(cell)              of a board just made by that move: higher ones are tried first
//   ceiling()                  a bound on the value, from the game's own theory
//   stride(bound)              how far inside a bound on the root's value to test next
//   describe(solution, value)  sets the score or the plies
#pragma once

#include "engine/solve/solver.hpp"

namespace foxhound {

FH_HD int quickest_win(int empties) { return (empties + 1) / 2; }

// The mover cannot win at once.
template <class Board>
FH_HD ValueRange range_at_a_glance(const Board& board, typename Board::Cells safe) {
  const int empties = board.empties();
  if (safe == 0) return {-quickest_win(empties - 1), -quickest_win(empties - 1)};
  if (empties <= 2) return {0, 0};
  return {-quickest_win(empties - 3), lesser(quickest_win(empties - 2), board.ceiling())};
}

// For any position. It is exact if the game is over or the mover wins at once.
template <class Board>
ValueRange first_range(const typename Board::Position& position) {
  const Board board(position);
  const int empties = board.empties();
  if (count_moves(position) == 0) {
    const int value =
        static_cast<int>(position.outcome_without_moves()) * quickest_win(empties + 1);
    return {value, value};
  }
  if (board.can_win_now()) return {quickest_win(empties), quickest_win(empties)};
  return {-quickest_win(empties - 1), quickest_win(empties - 2)};
}

// Values far from zero are the cheapest to test, so the tests work inwards.
template <class Board>
FH_HD int next_line_target(ValueRange range) {
  const auto [lowest, highest] = range;
  const int middle = lowest + (highest - lowest + 1) / 2;
  return highest >= -lowest ? greater(highest - Board::stride(highest), middle)
                            : lesser(lowest + 1 + Board::stride(-lowest), middle);
}

template <class Board>
Solution line_solution(const typename Board::Position& position, int value) {
  Solution solution{.outcome = Outcome(clamped(value, -1, 1))};
  Board(position).describe(solution, value);
  return solution;
}

}  // namespace foxhound
