#pragma once

#include "engine/search/node/frame.hpp"

namespace foxhound {

// A place in the tree: the board and the stack, moving together. A warp keeps the current frame
// in registers and writes it when it leaves; a CPU works on the stack directly.
template <class Board, class Stack>
class Walk {
 public:
  using State = typename Board::State;
  using Lanes = typename Board::Lanes;

  // `board` stands at the stack's cursor.
  FH_HD Walk(Board board, Stack& stack)
      : board_(board), stack_(stack), ply_(stack.cursor.ply), here_(&stack.at(ply_)) {
    load_frame();
  }

  FH_HD Board& board() { return board_; }
  FH_HD Stack& stack() const { return stack_; }
  FH_HD int ply() const { return ply_; }
  FH_HD int ply_limit() const { return Lanes::kIsWarp ? int{Stack::kPlies} : stack_.ply_limit; }
  FH_HD Ply& here() const { return *here_; }
  FH_HD const Frame& above(int plies) const { return here_[-plies].frame; }

  FH_HD Frame& node() {
    if constexpr (Lanes::kIsWarp) return held_;
    return here_->frame;
  }

  // Makes the frame's move. The rest of the new frame is left for the caller to fill.
  FH_HD void descend() {
    const Move move = node().move;
    const int moves_end = node().picker.end();
    const int plies_since_null = move == Move::kNull ? 0 : node().plies_since_null + 1;
    save_frame();
    board_.push(move);
    ++ply_;
    ++here_;
    node().picker.place(moves_end);
    node().plies_since_null = plies_since_null;
  }

  FH_HD void ascend() {
    board_.pop();
    --ply_;
    --here_;
    load_frame();
  }

  FH_HD void pause(bool is_returning, Score value) {
    save_frame();
    Lanes::once([&] { stack_.cursor = {ply_, is_returning, value}; });
  }

  FH_HD bool is_out_of_room() {
    return ply_ >= ply_limit() - 1 ||
           node().picker.first() > ply_limit() * Stack::kMovesPerPly - kMaxSearchedMoves;
  }

  // Whether the position, whose key is in the frame, is a draw by repetition.
  FH_HD bool is_repetition() {
    if constexpr (HasDrawRules<State>) {
      const int reversible = repeatable_plies();
      if (!rarely(reversible >= 4)) return false;
      const uint32_t key = short_key(node().key);
      const DrawingKeys& earlier = stack_.drawing_keys;
      const int on_line = lesser(reversible, ply_) / 2 - 1;
      return Lanes::any_of(on_line,
                           [&](int i) { return short_key(above(4 + 2 * i).key) == key; }) ||
             (reversible > ply_ &&
              Lanes::any_of(earlier.count, [&](int i) { return earlier.keys[i] == key; }));
    }
    return false;
  }

  // Upcoming repetition: whether one move would bring back a position of the line.
  FH_HD bool can_repeat() {
    if constexpr (ForeseesRepetition<State>) {
      const int reach = lesser(repeatable_plies(), ply_);
      return rarely(reach >= 3) &&
             Lanes::any_of((reach - 1) / 2, [&](int i) { return board_.can_return_to(3 + 2 * i); });
    }
    return false;
  }

  FH_HD bool is_drawn_by_rule() {
    if constexpr (HasDrawRules<State>) return board_.is_drawn_by_rule();
    return false;
  }

  // Whether a tablebase gives the position's value, which is then set. Only a CPU's board has one.
  FH_HD bool is_solved([[maybe_unused]] Score& value) {
    if constexpr (requires { board_.is_solved(ply_, node().depth, value); })
      return board_.is_solved(ply_, node().depth, value);
    return false;
  }

  // Makes a move loop that has just started try the forced move alone, if there is one.
  FH_HD void keep_to_forced_move() {
    if constexpr (HasForcedMoves<State>) {
      const Move forced = ply_ > 0 ? board_.forced_move() : Move::kNone;
      if (forced == Move::kNone) return;
      node().entry = node().entry.with_move(forced);
      node().set(Frame::kTableMoveIsNext, true);
      node().picker.offer_nothing();
    }
  }

  FH_HD Score score_without_moves() { return score_of(board_.outcome_without_moves(), ply_); }

  // `value`, unless the game is over for want of a move.
  FH_HD Score unless_finished(Score value) {
    board_.prepare_moves();
    return board_.has_moves() ? value : score_without_moves();
  }

  FH_HD void clear_line() {
    Lanes::once([&] { here_->line_length = 0; });
  }

  // The line from here becomes the frame's move, then the child's line if it has one.
  FH_HD void extend_line(Score score, bool with_child) {
    const int length = with_child ? lesser(here_[1].line_length + 1, int{Stack::kLongestLine}) : 1;
    const Move move = node().move;
    Lanes::for_each(length, [&](int i) {
      stack_.lines[ply_][i] = i == 0 ? move : stack_.lines[ply_ + 1][i - 1];
    });
    Lanes::once([&] {
      here_->line_length = length;
      if (ply_ == 0) stack_.line_score = score;
    });
  }

 private:
  FH_HD int repeatable_plies() {
    return lesser(board_.reversible_plies(), node().plies_since_null);
  }

  FH_HD void load_frame() {
    if constexpr (Lanes::kIsWarp) held_ = Lanes::read(here_->frame);
  }

  FH_HD void save_frame() {
    if constexpr (Lanes::kIsWarp) Lanes::write(here_->frame, held_);
  }

  Board board_;
  Stack& stack_;
  int ply_;
  Ply* here_;
  Frame held_;
};

}  // namespace foxhound
