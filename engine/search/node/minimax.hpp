// Plain minimax over the same stack and board as the PVS: every line, no table, no ordering.
#pragma once

#include "engine/search/node/walk.hpp"

namespace foxhound {

// Among equally good moves the one with the highest code is best, so that the result does not
// depend on the order of search.
template <class Board, class Stack>
class Minimax {
 public:
  FH_HD Minimax(Board board, Stack& stack) : walk_(board, stack) {}

  // As Pvs::run. The root's line is its best move alone.
  FH_HD bool run(int& budget) {
    Score value = walk_.stack().cursor.value;
    bool is_returning = walk_.stack().cursor.is_returning;
    FH_NO_UNROLL
    while (is_returning ? walk_.ply() > 0 : budget > 0) {
      if (is_returning) {
        walk_.ascend();
        take(-value);
      } else if (is_leaf(value)) {
        is_returning = true;
        continue;
      }
      Frame& node = walk_.node();
      is_returning = node.move_count == node.picker.end() - node.picker.first();
      if (is_returning) {
        value = node.move_count == 0 ? walk_.score_without_moves() : node.best;
        continue;
      }
      node.move = Move(walk_.stack().moves[node.picker.first() + node.move_count++]);
      const Depth depth = node.depth - 1;
      walk_.descend();
      walk_.node().depth = depth;
      --budget;
    }
    walk_.pause(is_returning, value);
    return is_returning;
  }

 private:
  // Gives a leaf's value, or else lists the node's moves.
  FH_HD bool is_leaf(Score& value) {
    Frame& node = walk_.node();
    Board& board = walk_.board();
    node.key = board.key();
    const bool is_drawn = walk_.ply() > 0 && (walk_.is_repetition() || walk_.is_drawn_by_rule());
    value = is_drawn ? Score::kDraw : board.evaluate(walk_.ply());
    board.prepare_moves();
    if (is_drawn || node.depth <= Depth::kZero || walk_.is_out_of_room()) {
      if (!board.has_moves()) value = walk_.score_without_moves();
      return true;
    }
    node.picker.list_all(board, walk_.stack().moves);
    node.move_count = 0;
    node.best = -Score::kInfinite;
    return false;
  }

  FH_HD void take(Score score) {
    Frame& node = walk_.node();
    if (score < node.best || (score == node.best && node.move < node.best_move)) return;
    node.best = score;
    node.best_move = node.move;
    if (walk_.ply() == 0) walk_.extend_line(score, false);
  }

  Walk<Board, Stack> walk_;
};

}  // namespace foxhound
