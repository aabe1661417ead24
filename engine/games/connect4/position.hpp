// The rules of Connect Four, on seven columns of six. A column is seven bits, of which the top one
// stays empty so that no line wraps.
#pragma once

#include "engine/core/game.hpp"

namespace foxhound::connect4 {

using Cells = uint64_t;

inline constexpr int kColumns = 7;
inline constexpr int kRows = 6;
inline constexpr int kCellCount = kColumns * kRows;
inline constexpr int kColumnBits = kRows + 1;
inline constexpr Cells kBottomRow = 0x40810204081;
inline constexpr Cells kBoard = kBottomRow * 0b111111;
inline constexpr Cells kOddRows = kBottomRow * 0b010101;  // The first, third and fifth.

FH_HD constexpr Cells column_cells(int column) { return Cells{0b111111} << kColumnBits * column; }
FH_HD constexpr Move make_move(int column) { return Move(column + 1); }
FH_HD constexpr int column_of(Move move) { return static_cast<int>(code(move)) - 1; }
FH_HD constexpr Cells playable_cells(Cells occupied) { return (occupied + kBottomRow) & kBoard; }

// The lowest cell of each four in a row, with this step between its cells.
FH_HD constexpr Cells fours_along(Cells stones, int step) {
  const Cells pairs = stones & stones >> step;
  return pairs & pairs >> 2 * step;
}

FH_HD constexpr bool has_four(Cells stones) {
  return (fours_along(stones, 1) | fours_along(stones, kColumnBits - 1) |
          fours_along(stones, kColumnBits) | fours_along(stones, kColumnBits + 1)) != 0;
}

FH_HD constexpr Cells completions_along(Cells stones, int step) {
  const Cells two_before = stones << step & stones << 2 * step;
  const Cells two_after = stones >> step & stones >> 2 * step;
  return (two_before & (stones << 3 * step | stones >> step)) |
         (two_after & (stones >> 3 * step | stones << step));
}

// The empty cells, playable or not, that would make four.
FH_HD constexpr Cells winning_cells(Cells stones, Cells occupied) {
  return ((stones << 1 & stones << 2 & stones << 3) | completions_along(stones, kColumnBits - 1) |
          completions_along(stones, kColumnBits) | completions_along(stones, kColumnBits + 1)) &
         kBoard & ~occupied;
}

class Position {
 public:
  static constexpr SearchStyle kSearchStyle{.prunes = true, .bench_depth = 17};

  FH_HD Cells ours() const { return ours_; }
  FH_HD Cells theirs() const { return occupied_ ^ ours_; }
  FH_HD Cells occupied() const { return occupied_; }
  FH_HD int plies() const { return count_bits(occupied_); }
  FH_HD Side side() const { return Side(plies() & 1); }
  // The sum is unique, as it marks each column's height above the mover's stones.
  FH_HD uint64_t key() const { return mix_bits(ours_ + occupied_ + kBottomRow); }

  FH_HD int column_played(int ply) const {
    const uint64_t word = ply < kPliesPerWord ? early_columns_ : late_columns_;
    return static_cast<int>(word >> 3 * (ply % kPliesPerWord) & 7);
  }

  FH_HD Position without_history() const {
    Position bare = *this;
    bare.early_columns_ = bare.late_columns_ = 0;
    return bare;
  }

  template <class Sink>
  FH_HD void for_each_move(Sink sink) const {
    if (has_four(theirs())) return;
    for (Cells cells = playable_cells(occupied_); cells != 0; cells &= cells - 1)
      sink(make_move(lowest_bit(cells) / kColumnBits));
  }

  FH_HD Outcome outcome_without_moves() const {
    return has_four(theirs()) ? Outcome::kLoss : Outcome::kDraw;
  }

  FH_HD MoveFacts facts(Move move) const {
    return {index(side()) * 64 + lowest_bit(cell_of(move)), 0, false};
  }

  FH_HD void play(Move move) {
    const int ply = plies();
    const uint64_t note = static_cast<uint64_t>(column_of(move)) << 3 * (ply % kPliesPerWord);
    early_columns_ |= ply < kPliesPerWord ? note : 0;
    late_columns_ |= ply < kPliesPerWord ? 0 : note;
    const Cells cell = cell_of(move);
    ours_ = theirs();
    occupied_ |= cell;
  }

  // The cells to take at once: those that win, or else those that stop a win.
  FH_HD uint64_t threats() const {
    const Cells playable = playable_cells(occupied_);
    const Cells wins = winning_cells(ours_, occupied_) & playable;
    return wins != 0 ? wins : winning_cells(theirs(), occupied_) & playable;
  }

  FH_HD static Pressure pressure(Move move, MoveFacts facts, uint64_t threats) {
    if ((threats >> (facts.slot & 63) & 1) != 0) return {1, 4};
    return {0, 1 - magnitude(column_of(move) - kColumns / 2)};
  }

  FH_HD Move forced_move() const {
    const Cells urgent = threats();
    return urgent == 0 || has_four(theirs()) ? Move::kNone
                                             : make_move(lowest_bit(urgent) / kColumnBits);
  }

  FH_HD bool in_check() const { return threats() != 0; }

 private:
  static constexpr int kPliesPerWord = 21;

  FH_HD Cells cell_of(Move move) const {
    return playable_cells(occupied_) & column_cells(column_of(move));
  }

  Cells ours_ = 0;
  Cells occupied_ = 0;
  // The position's text is its moves, kept at three bits each.
  uint64_t early_columns_ = 0;
  uint64_t late_columns_ = 0;
};

static_assert(Game<Position>);

}  // namespace foxhound::connect4
