// The rules of Fox and Hounds. The fox steps diagonally any way and wins on rank 8; the hounds
// step diagonally towards rank 1. A side with no move loses.
#pragma once

#include "engine/core/diagonal_steps.hpp"
#include "engine/core/game.hpp"

namespace foxhound::fox_and_hounds {

using namespace diagonal;

inline constexpr Side kFox = Side::kFirst;
inline constexpr Side kHounds = Side::kSecond;

FH_HD constexpr Bitboard hound_steps(Bitboard from) { return beside(from) >> 8; }

// Where the fox could walk if the hounds stood still.
struct FoxRange {
  Bitboard squares;
  int steps_to_goal;  // Valid if it reaches rank 8, where the fill stops.

  FH_HD bool reaches_goal() const { return (squares & kRank8) != 0; }
};

class Position {
 public:
  static constexpr SearchStyle kSearchStyle{.bench_depth = 36};

  Position() = default;
  FH_HD Position(Square fox, Bitboard hounds, Side side)
      : hounds_(hounds), fox_(fox), side_(index(side)) {}

  FH_HD Side side() const { return Side(side_); }
  FH_HD Square fox() const { return fox_; }
  FH_HD Bitboard hounds() const { return hounds_; }
  FH_HD uint64_t key() const {
    return mix_bits(hounds_ + (index(fox_) * 2 + side_) * kGoldenRatio);
  }
  FH_HD bool fox_has_escaped() const { return rank_of(fox_) == 7; }

  template <class Sink>
  FH_HD void for_each_move(Sink sink) const {
    if (fox_has_escaped()) return;
    for (Bitboard men = side() == kFox ? bit(fox_) : hounds_; men != 0;) {
      const Square from = take_first_square(men);
      Bitboard targets = (side() == kFox ? steps(bit(from)) : hound_steps(bit(from))) & empty();
      while (targets != 0) sink(make_move(from, take_first_square(targets)));
    }
  }

  FH_HD Outcome outcome_without_moves() const {
    return fox_has_escaped() && side() == kFox ? Outcome::kWin : Outcome::kLoss;
  }

  // A slot for each side, target and direction.
  FH_HD MoveFacts facts(Move move) const {
    const int direction = direction_of(move);
    return {(static_cast<int>(side_) * 4 + direction) * 64 + index(to_of(move)), 0, false};
  }

  FH_HD void play(Move move) {
    if (side() == kFox) {
      fox_ = to_of(move);
    } else {
      hounds_ ^= bit(from_of(move)) | bit(to_of(move));
    }
    side_ ^= 1;
  }

  FH_HD FoxRange fox_range() const {
    FoxRange range{bit(fox_), 0};
    for (; !range.reaches_goal(); ++range.steps_to_goal) {
      const Bitboard wider = range.squares | (steps(range.squares) & ~hounds_);
      if (wider == range.squares) break;
      range.squares = wider;
    }
    return range;
  }

  // The fox is nearly trapped, or has an open path to rank 8.
  FH_HD bool in_check() const {
    return !has_several_bits(steps(bit(fox_)) & ~hounds_) || fox_range().reaches_goal();
  }

 private:
  FH_HD Bitboard empty() const { return ~(hounds_ | bit(fox_)); }

  Bitboard hounds_ = 0;
  Square fox_{};
  uint32_t side_ = 0;
};

static_assert(Game<Position>);

}  // namespace foxhound::fox_and_hounds
