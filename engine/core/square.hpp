// The 8×8 board that several games share. Bit 0 is a1, bit 7 is h1 and bit 63 is h8.
#pragma once

#include <cstdint>

#include "engine/core/bits.hpp"

namespace foxhound {

enum class Square : uint32_t {};
using Bitboard = uint64_t;

inline constexpr Bitboard kFileA = 0x0101010101010101;
inline constexpr Bitboard kFileH = kFileA << 7;
inline constexpr Bitboard kRank1 = 0xFF;
inline constexpr Bitboard kRank8 = kRank1 << 56;
inline constexpr Bitboard kDarkSquares = 0xAA55AA55AA55AA55;

FH_HD constexpr int index(Square square) { return static_cast<int>(square); }
FH_HD constexpr Square square_at(int file, int rank) { return Square(rank * 8 + file); }
FH_HD constexpr int file_of(Square square) { return index(square) & 7; }
FH_HD constexpr int rank_of(Square square) { return index(square) >> 3; }
FH_HD constexpr Square operator+(Square square, int step) { return Square(index(square) + step); }
FH_HD constexpr Square operator-(Square square, int step) { return Square(index(square) - step); }

FH_HD constexpr Bitboard bit(Square square) { return Bitboard{1} << index(square); }
FH_HD constexpr bool contains(Bitboard set, Square square) { return (set >> index(square)) & 1; }

// The same test for a loop that runs in vectors, where whole words would take twice as many.
struct HalvedBitboard {
  uint32_t low;
  uint32_t high;

  FH_HD explicit HalvedBitboard(Bitboard set)
      : low(static_cast<uint32_t>(set)), high(static_cast<uint32_t>(set >> 32)) {}
};

// A copy of the whole, or a read of one half only, would keep GCC from vectorising.
FH_HD bool contains(const HalvedBitboard& set, Square square) {
  const uint32_t low = set.low;
  const uint32_t high = set.high;
  return (((index(square) & 32) != 0 ? high : low) >> (index(square) & 31) & 1) != 0;
}

FH_HD Square first_square(Bitboard set) { return Square(lowest_bit(set)); }

FH_HD Square take_first_square(Bitboard& set) {
  const Square square = first_square(set);
  set &= set - 1;
  return square;
}

FH_HD constexpr Bitboard beside(Bitboard set) {
  return (set & ~kFileA) >> 1 | (set & ~kFileH) << 1;
}

}  // namespace foxhound
