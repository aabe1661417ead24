// Brehovský's test game. A piece steps diagonally to a free square, a side with no move loses, and
// the game is drawn after 200 plies.
#pragma once

#include "engine/core/diagonal_steps.hpp"
#include "engine/core/game.hpp"

namespace foxhound::synthetic {

class Position {
 public:
  static constexpr int kLastPly = 200;
  static constexpr SearchStyle kSearchStyle{.bench_depth = 14};

  Position() = default;
  FH_HD Position(Bitboard ours, Bitboard theirs, Side side, int plies)
      : ours_(ours), theirs_(theirs), side_(index(side)), plies_(plies) {}

  FH_HD Bitboard ours() const { return ours_; }
  FH_HD Bitboard theirs() const { return theirs_; }
  FH_HD Bitboard empty() const { return ~(ours_ | theirs_); }
  FH_HD Side side() const { return Side(side_); }
  FH_HD int plies() const { return plies_; }
  FH_HD uint64_t key() const {
    return mix_bits(ours_ + mix_bits(theirs_ + (plies_ * 2 + side_ + 1) * kGoldenRatio));
  }

  template <class Sink>
  FH_HD void for_each_move(Sink sink) const {
    if (plies_ == kLastPly) return;
    for (Bitboard men = ours_; men != 0;) {
      const Square from = take_first_square(men);
      for (Bitboard targets = diagonal::steps(bit(from)) & empty(); targets != 0;)
        sink(diagonal::make_move(from, take_first_square(targets)));
    }
  }

  FH_HD Outcome outcome_without_moves() const {
    return (diagonal::steps(ours_) & empty()) == 0 ? Outcome::kLoss : Outcome::kDraw;
  }

  FH_HD MoveFacts facts(Move move) const {
    return {(side_ * 4 + diagonal::direction_of(move)) * 64 + index(diagonal::to_of(move)), 0,
            false};
  }

  FH_HD void play(Move move) {
    const Bitboard moved = ours_ ^ bit(diagonal::from_of(move)) ^ bit(diagonal::to_of(move));
    *this = {theirs_, moved, ~side(), plies_ + 1};
  }

  // Opposing pieces touch.
  FH_HD bool in_check() const { return (diagonal::steps(ours_) & theirs_) != 0; }

 private:
  Bitboard ours_ = 0;
  Bitboard theirs_ = 0;
  int32_t side_ = 0;
  int32_t plies_ = 0;
};

static_assert(Game<Position>);

}  // namespace foxhound::synthetic
