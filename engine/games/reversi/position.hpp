// The rules of Reversi. Black (X) starts, and a side that cannot turn a disc passes.
#pragma once

#include "engine/core/game.hpp"
#include "engine/core/square.hpp"

namespace foxhound::reversi {

inline constexpr Move kPass{65};
inline constexpr Bitboard kCorners = (kFileA | kFileH) & (kRank1 | kRank8);
inline constexpr Bitboard kInnerFiles = ~(kFileA | kFileH);

FH_HD constexpr Move make_move(Square square) { return Move(index(square) + 1); }
FH_HD constexpr Square square_of(Move move) { return Square(code(move) - 1); }

FH_HD constexpr Bitboard diagonal_neighbours(Bitboard set) {
  return beside(set) << 8 | beside(set) >> 8;
}

FH_HD constexpr Bitboard neighbours(Bitboard set) {
  return beside(set) | set << 8 | set >> 8 | diagonal_neighbours(set);
}

// The discs of the side to move and of the other. It is all that a solver needs.
struct Discs {
  Bitboard ours;
  Bitboard theirs;

  bool operator==(const Discs&) const = default;

  FH_HD Bitboard empty() const { return ~(ours | theirs); }
  FH_HD Discs after_pass() const { return {theirs, ours}; }
  FH_HD Discs after(Square square, Bitboard turned) const {
    return {theirs ^ turned, ours | turned | bit(square)};
  }
  FH_HD uint64_t hash() const { return mix_bits(ours + mix_bits(theirs + kGoldenRatio)); }
  FH_HD uint64_t second_hash() const { return mix_bits(theirs + mix_bits(ours)); }

  FH_HD Bitboard targets() const {
    // A run that touches the a or h file cannot be enclosed across it, which also stops wrapping.
    const Bitboard inner = theirs & kInnerFiles;
    return (beyond_runs(inner, 1) | beyond_runs(inner, 7) | beyond_runs(theirs, 8) |
            beyond_runs(inner, 9)) &
           empty();
  }

  // What a disc on this empty square would turn.
  FH_HD Bitboard turned_by(Square square) const {
    const Bitboard inner = theirs & kInnerFiles;
    const int up = index(square);
    const int down = 63 - up;
    return run_up(inner, 0xFEULL << up) | run_up(inner, 0x0002040810204080ULL << up) |
           run_up(theirs, 0x0101010101010100ULL << up) |
           run_up(inner, 0x8040201008040200ULL << up) |
           run_down(inner, 0x7F00000000000000ULL >> down) |
           run_down(inner, 0x0102040810204000ULL >> down) |
           run_down(theirs, 0x0080808080808080ULL >> down) |
           run_down(inner, 0x0040201008040201ULL >> down);
  }

  // At the end of the game, when the empty squares go to the winner.
  FH_HD int final_difference() const {
    const int lead = count_bits(ours) - count_bits(theirs);
    return lead + (lead > 0 ? 1 : lead < 0 ? -1 : 0) * count_bits(empty());
  }

  // The squares of quadrants with an odd number of empty ones, where the mover may have the last
  // move.
  FH_HD Bitboard odd_quadrants() const {
    Bitboard odd = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const Bitboard quadrant = Bitboard{0x0F0F0F0F} << (corner % 2 * 4 + corner / 2 * 32);
      odd |= count_bits(empty() & quadrant) % 2 != 0 ? quadrant : 0;
    }
    return odd;
  }

  // Some of our discs that can never turn: those sheltered on one side along all four lines.
  FH_HD Bitboard stable() const {
    constexpr Bitboard kSides = kFileA | kFileH;
    constexpr Bitboard kEnds = kRank1 | kRank8;
    Bitboard safe = ours & kCorners;
    for (Bitboard known = 0; known != safe;) {
      known = safe;
      safe = ours & (kSides | safe << 1 | safe >> 1) & (kEnds | safe << 8 | safe >> 8) &
             (kSides | kEnds | ((safe << 7 | safe >> 7) & (safe << 9 | safe >> 9)));
    }
    return safe;
  }

 private:
  FH_HD Bitboard beyond_runs(Bitboard enemies, int step) const {
    const Bitboard pairs = enemies & enemies << step;
    Bitboard up = enemies & ours << step;
    Bitboard down = enemies & ours >> step;
    up |= enemies & up << step;
    down |= enemies & down >> step;
    for (int round = 0; round < 2; ++round) {
      up |= pairs & up << 2 * step;
      down |= pairs >> step & down >> 2 * step;
    }
    return up << step | down >> step;
  }

  FH_HD Bitboard run_up(Bitboard enemies, Bitboard ray) const {
    const Bitboard stops = ray & ~enemies;
    const Bitboard end = stops & -stops & ours;
    return (end - (end != 0 ? 1 : 0)) & ray;
  }

  FH_HD Bitboard run_down(Bitboard enemies, Bitboard ray) const {
    const Bitboard end = Bitboard{1} << highest_bit((ray & ~enemies) | 1) & ray & ours;
    return -(end << 1) & ray;
  }
};

class Position {
 public:
  static constexpr SearchStyle kSearchStyle{.prunes = true, .bench_depth = 14};

  Position() = default;
  FH_HD Position(Discs discs, Side side) : discs_(discs), side_(index(side)) {}

  FH_HD const Discs& discs() const { return discs_; }
  FH_HD Side side() const { return Side(side_); }
  FH_HD uint64_t key() const { return discs_.hash() ^ side_ * kGoldenRatio; }

  template <class Sink>
  FH_HD void for_each_move(Sink sink) const {
    Bitboard targets = discs_.targets();
    if (targets == 0 && discs_.after_pass().targets() != 0) sink(kPass);
    while (targets != 0) sink(make_move(take_first_square(targets)));
  }

  FH_HD Outcome outcome_without_moves() const {
    return Outcome(clamped(discs_.final_difference(), -1, 1));
  }

  FH_HD MoveFacts facts(Move move) const {
    return {index(side()) * 128 + static_cast<int>(code(move)), 0, false};
  }

  FH_HD void play(Move move) {
    discs_ = move == kPass ? discs_.after_pass()
                           : discs_.after(square_of(move), discs_.turned_by(square_of(move)));
    side_ ^= 1;
  }

  // The squares that give away a corner.
  FH_HD uint64_t threats() const { return neighbours(kCorners & discs_.empty()); }

  FH_HD static Pressure pressure(Move move, MoveFacts /*facts*/, uint64_t threats) {
    const Bitboard target = move == kPass ? 0 : bit(square_of(move));
    if ((target & threats) != 0) return {1, -2};
    return {0, (target & kCorners) != 0 ? 3 : 0};
  }

 private:
  Discs discs_{};
  uint64_t side_ = 0;  // A whole word, so that the position has no padding.
};

static_assert(Game<Position>);

}  // namespace foxhound::reversi
