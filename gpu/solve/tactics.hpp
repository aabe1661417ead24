// The games as a solver lane sees them. A move is a set of one cell.
#pragma once

#include "engine/solve/line_boards.hpp"
#include "engine/solve/line_values.hpp"
#include "engine/solve/reversi_solver.hpp"
#include "eval/reversi/evaluator.hpp"

namespace foxhound::gpu {

template <class Board, class Cells>
struct Glimpse {
  Board board;
  Cells moves;  // Those worth searching. Some, unless the range is exact.
  ValueRange range;
  bool keeps_turn;  // The opponent had to pass, so the value is for the side that just moved.
};

template <class LineBoard>
struct LineTactics {
  using Board = LineBoard;
  using Position = typename Board::Position;
  using Cells = typename Board::Cells;
  using Seen = Glimpse<Board, Cells>;

  static constexpr int kMostPlies = Board::kMostEmpties;
  static constexpr int kValueStep = 1;

  FH_HD static Seen after(const Board& board, Cells cell) {
    const Board child = board.after(cell);
    const Cells safe = child.safe_cells();
    return {child, safe, range_at_a_glance(child, safe), false};
  }

  FH_HD static int promise(const Seen& child, Cells cell) { return child.board.promise(cell); }
  FH_HD static int empties(const Board& board) { return board.empties(); }
  FH_HD static bool is_ranked(int /*empties*/) { return true; }
  FH_HD static Cells likeliest(const Board& /*board*/, Cells moves) { return moves; }
  FH_HD static int next_target(ValueRange range) { return next_line_target<Board>(range); }

  // The logarithm of how many lanes a test can use. Below zero, it is not worth storing.
  FH_HD static int breadth(int empties, int target) {
    const int plies = empties - 2 * magnitude(target);
    return Board::kMostMoves > connect4::kColumns ? 2 * plies : (plies - 4) >> 1;
  }

  static Seen root(const Position& position) {
    const Board board(position);
    const ValueRange range = first_range<Board>(position);
    if (range.lowest == range.highest) return {board, 0, range, false};
    return {board, board.safe_cells(), range_at_a_glance(board, board.safe_cells()), false};
  }

  // In the order in which the CPU looks for one that keeps the value.
  static std::vector<Move> candidates(const Position& position) {
    std::vector<Move> moves;
    position.for_each_move([&](Move move) { moves.push_back(move); });
    return moves;
  }

  static Solution solution(const Position& position, int value) {
    return line_solution<Board>(position, value);
  }
};

struct DiscTactics {
  using Board = reversi::Discs;
  using Position = reversi::Position;
  using Cells = Bitboard;
  using Seen = Glimpse<Board, Cells>;

  static constexpr int kMostPlies = 64;
  static constexpr int kValueStep = 2;

  FH_HD static Seen after(const Board& board, Cells cell) {
    const Square square = first_square(cell);
    return seen(board.after(square, board.turned_by(square)));
  }

  FH_HD static int promise(const Seen& child, Cells cell) {
    constexpr int kHighest = 4000;
    return child.keeps_turn ? 2 * kHighest
                            : kHighest - reversi::quick_cost(child.board, child.moves, cell);
  }

  FH_HD static int empties(const Board& board) { return count_bits(board.empty()); }
  FH_HD static bool is_ranked(int empties) { return empties > 5; }

  FH_HD static Cells likeliest(const Board& board, Cells moves) {
    const Cells odd = moves & board.odd_quadrants();
    return odd != 0 ? odd : moves;
  }

  // Differences are even, and most are small.
  FH_HD static int next_target(ValueRange range) {
    constexpr int kLongestStep = 7;
    const int middle = (range.lowest + range.highest - 1) >> 1 | 1;
    return range.lowest >= 0    ? lesser(range.lowest + kLongestStep, middle)
           : range.highest <= 0 ? greater(range.highest - kLongestStep, middle)
                                : 1;
  }

  FH_HD static int breadth(int empties, int /*target*/) { return empties - 6; }

  static Seen root(const Position& position) { return seen(position.discs()); }

  static std::vector<Move> candidates(const Position& position) {
    return reversi::DiscSolver<reversi::Evaluator, Isa::kPortable>::candidates(position.discs());
  }

  static Solution solution(const Position& /*position*/, int value) {
    return {.outcome = Outcome(clamped(value, -1, 1)), .score = value};
  }

 private:
  FH_HD static Seen seen(Board board) {
    constexpr int kMost = 64;
    const Cells moves = board.targets();
    if (moves != 0) return {board, moves, {-kMost, kMost}, false};
    const Cells again = board.empty() != 0 ? board.after_pass().targets() : 0;
    if (again != 0) return {board.after_pass(), again, {-kMost, kMost}, true};
    return {board, 0, {board.final_difference(), board.final_difference()}, false};
  }
};

}  // namespace foxhound::gpu
