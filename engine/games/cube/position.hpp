// The rules of three-dimensional tic-tac-toe: the first to fill a straight line wins.
#pragma once

#include "engine/core/game.hpp"
#include "engine/games/cube/lines.hpp"

namespace foxhound::cube {

FH_HD constexpr Move make_move(int cell) { return Move(cell + 1); }
FH_HD constexpr int cell_of(Move move) { return static_cast<int>(code(move)) - 1; }

template <int kSize>
class Position {
 public:
  using Cells = typename Lines<kSize>::Cells;

  static constexpr int kCellCount = Lines<kSize>::kCellCount;
  static constexpr SearchStyle kSearchStyle{.prunes = true, .bench_depth = kSize == 3 ? 12 : 9};

  Position() = default;

  // At most one side has a line.
  FH_HD Position(Cells ours, Cells theirs, Side side)
      : ours_(ours),
        theirs_(theirs),
        our_wins_(Lines<kSize>::winning_cells(ours, theirs)),
        their_wins_(Lines<kSize>::winning_cells(theirs, ours)),
        side_(index(side)),
        outcome_((Lines<kSize>::has_line(ours) ? 1 : 0) -
                 (Lines<kSize>::has_line(theirs) ? 1 : 0)) {}

  FH_HD Cells ours() const { return ours_; }
  FH_HD Cells theirs() const { return theirs_; }
  FH_HD Cells empty() const { return ~(ours() | theirs()) & Lines<kSize>::all(); }
  // The empty cells that would complete a line.
  FH_HD Cells our_wins() const { return our_wins_; }
  FH_HD Cells their_wins() const { return their_wins_; }
  FH_HD Side side() const { return Side(side_); }

  FH_HD uint64_t key() const {
    return hash_bits(hash_bits((side_ + 1) * kGoldenRatio, ours_), theirs_);
  }

  template <class Sink>
  FH_HD void for_each_move(Sink sink) const {
    if (outcome_ != 0) return;
    for (Cells cells = empty(); cells != 0; cells &= cells - 1) sink(make_move(lowest_bit(cells)));
  }

  FH_HD bool is_legal(Move move) const {
    return outcome_ == 0 && code(move) - 1 < uint32_t{kCellCount} &&
           (empty() >> cell_of(move) & 1) != 0;
  }

  FH_HD Outcome outcome_without_moves() const { return Outcome(outcome_); }

  FH_HD MoveFacts facts(Move move) const { return {index(side()) * 128 + cell_of(move), 0, false}; }

  FH_HD void play(Move move) {
    const Cells cell = Cells{1} << cell_of(move);
    const Cells moved = ours() | cell;
    outcome_ = (our_wins() & cell) != 0 ? -1 : 0;
    our_wins_ = their_wins() & ~cell;
    their_wins_ = Lines<kSize>::winning_cells(moved, theirs());
    ours_ = theirs_;
    theirs_ = moved;
    side_ ^= 1;
  }

  FH_HD Move forced_move() const {
    const Cells urgent = our_wins() != 0 ? our_wins() : their_wins();
    return urgent != 0 && outcome_ == 0 ? make_move(lowest_bit(urgent)) : Move::kNone;
  }

  FH_HD uint64_t threats() const { return code(forced_move()); }

  FH_HD static Pressure pressure(Move move, MoveFacts /*facts*/, uint64_t threats) {
    if (code(move) == threats) return {1, 4};
    constexpr Cells kRich = Lines<kSize>::rich_cells();
    return {0, (kRich >> cell_of(move) & 1) != 0 ? 1 : 0};
  }

  FH_HD bool in_check() const { return (our_wins() | their_wins()) != 0; }

 private:
  Cells ours_ = 0;
  Cells theirs_ = 0;
  Cells our_wins_ = 0;
  Cells their_wins_ = 0;
  uint32_t side_ = 0;
  int32_t outcome_ = 0;  // Zero unless there is a line.
};

static_assert(Game<Position<5>>);

}  // namespace foxhound::cube
