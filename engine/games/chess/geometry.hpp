// Compile-time tables of the empty board, and the hash keys.
#pragma once

#include "engine/core/random.hpp"
#include "engine/games/chess/types.hpp"

namespace foxhound::chess {

struct alignas(16) PlacementFacts {
  Bitboard reach;  // What the piece attacks on an empty board.
  uint64_t key;
};

struct Geometry {
  PlacementFacts placements[kPlacements];
  // Four fields of 16 key bits: pawns, White's other men, Black's, and minor pieces with kings.
  uint64_t structure_keys[kPlacements];
  // The rank, file and two diagonals through a square, without the square.
  alignas(32) Bitboard lines[64][4];
  // The squares strictly between two, and the whole line through them; empty if not aligned.
  Bitboard between[64][64];
  Bitboard line_through[64][64];
};

namespace detail {

constexpr Bitboard ray(Square from, int file_step, int rank_step, int longest) {
  Bitboard squares = 0;
  for (int step = 1; step <= longest; ++step) {
    const int file = file_of(from) + step * file_step;
    const int rank = rank_of(from) + step * rank_step;
    if (file < 0 || file > 7 || rank < 0 || rank > 7) break;
    squares |= bit(square_at(file, rank));
  }
  return squares;
}

constexpr void add_lines(Geometry& tables, Square from) {
  constexpr int kSteps[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
  for (int axis = 0; axis < 4; ++axis) {
    const int file_step = kSteps[axis][0];
    const int rank_step = kSteps[axis][1];
    const Bitboard line = ray(from, file_step, rank_step, 7) | ray(from, -file_step, -rank_step, 7);
    tables.lines[index(from)][axis] = line;
    for (int sign = -1; sign <= 1; sign += 2) {
      Bitboard passed = 0;
      for (int step = 1; step <= 7; ++step) {
        const Bitboard next = ray(from, sign * file_step, sign * rank_step, step) & ~passed;
        if (next == 0) break;
        tables.between[index(from)][std::countr_zero(next)] = passed;
        tables.line_through[index(from)][std::countr_zero(next)] = line | bit(from);
        passed |= next;
      }
    }
  }
}

constexpr Bitboard empty_board_reach(const Geometry& tables, Piece piece, Square from) {
  const Bitboard* lines = tables.lines[index(from)];
  const Bitboard one_over = beside(bit(from));
  const Bitboard two_over = beside(one_over) & ~bit(from);
  switch (type_of(piece)) {
    case kPawn: return advance(one_over, side_of(piece));
    case kKnight: return one_over << 16 | one_over >> 16 | two_over << 8 | two_over >> 8;
    case kBishop: return lines[2] | lines[3];
    case kRook: return lines[0] | lines[1];
    case kQueen: return lines[0] | lines[1] | lines[2] | lines[3];
    default: return one_over | (one_over | bit(from)) << 8 | (one_over | bit(from)) >> 8;
  }
}

constexpr Geometry make_geometry() {
  Geometry tables{};
  Random random(0xF0C5);
  for (int square = 0; square < 64; ++square) {
    add_lines(tables, Square(square));
    for (int number = 0; number < 12; ++number) {
      const auto piece = Piece(number);
      const int at = placement(piece, Square(square));
      const int field = type_of(piece) == kPawn ? 0 : 1 + index(side_of(piece));
      tables.placements[at] = {empty_board_reach(tables, piece, Square(square)), random.next()};
      const bool is_minor =
          type_of(piece) == kKnight || type_of(piece) == kBishop || type_of(piece) == kKing;
      tables.structure_keys[at] = random.next() & (uint64_t{0xFFFF} << 16 * field |
                                                   (is_minor ? uint64_t{0xFFFF} << 48 : 0));
    }
  }
  return tables;
}

}  // namespace detail

FH_TABLE(Geometry, geometry, detail::make_geometry())

FH_HD Bitboard reach(Piece piece, Square from) {
  return geometry().placements[placement(piece, from)].reach;
}

FH_HD Bitboard reach(PieceType type, Square from) { return reach(piece_of(kWhite, type), from); }
FH_HD Bitboard between(Square a, Square b) { return geometry().between[index(a)][index(b)]; }
FH_HD Bitboard line_through(Square a, Square b) {
  return geometry().line_through[index(a)][index(b)];
}

// Whether `piece` on `square` attacks the king. It misses discovered checks.
FH_HD bool checks_directly(Piece piece, Square square, Square king, Bitboard occupied) {
  // Looking outwards from the king keeps all of a position's moves to a few cache lines.
  const Bitboard missed = bit(square) & ~reach(Piece(index(piece) ^ 1), king);
  return (missed | (between(king, square) & occupied)) == 0;
}

}  // namespace foxhound::chess
