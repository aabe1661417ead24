// Moves of one diagonal step on the 8×8 board, which two games share.
#pragma once

#include "engine/core/move.hpp"
#include "engine/core/square.hpp"

namespace foxhound::diagonal {

FH_HD constexpr Move make_move(Square from, Square to) {
  return Move(index(to) | index(from) << 6);
}
FH_HD constexpr Square from_of(Move move) { return Square(code(move) >> 6); }
FH_HD constexpr Square to_of(Move move) { return Square(code(move) & 63); }

FH_HD constexpr Bitboard steps(Bitboard from) { return beside(from) >> 8 | beside(from) << 8; }

// From 0 to 3.
FH_HD int direction_of(Move move) {
  const Square from = from_of(move);
  const Square to = to_of(move);
  return (to > from ? 2 : 0) + (file_of(to) > file_of(from) ? 1 : 0);
}

}  // namespace foxhound::diagonal
