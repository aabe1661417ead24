// The perft counter's tables, and the ways to find sliding attacks.
#pragma once

#include "engine/games/chess/attacks.hpp"
#include "engine/games/chess/rights.hpp"
#include "engine/perft/any_square.hpp"

namespace foxhound::chess {

// Sets of files for castling with the rook left of the king, [0], and right of it, [1].
struct alignas(4) CastlingFiles {
  uint8_t must_be_empty[2];  // All files, if there is no such rook.
  uint8_t king_path[2];
};

struct alignas(16) SquareLookups {
  Bitboard bishop_reach;
  Bitboard rook_reach;
  // From where the slider could attack a neighbour of the square, on an empty board.
  Bitboard bishop_threats;
  Bitboard rook_threats;
};

struct PerftLookups {
  SquareLookups squares[64];
  Bitboard knight_reach[64];
  Bitboard king_reach[64];
  Bitboard beyond[64][64];         // The squares behind the second, as the first sees it.
  CastlingFiles castling[8][256];  // By the king's file and the files of the castling rooks.
  uint32_t by_file[8][64];         // As in LineTables, for half a board.
  Bitboard by_rank[8][64];
};

namespace detail {

constexpr Bitboard files_between(int a, int b) {
  return (Bitboard{2} << greater(a, b)) - (Bitboard{1} << lesser(a, b));
}

constexpr CastlingFiles castling_files(int king, Bitboard rooks) {
  CastlingFiles files{{0xFF, 0xFF}, {0, 0}};
  for (; rooks != 0; rooks &= rooks - 1) {
    const int rook = std::countr_zero(rooks);
    const Castling castling{Square(king), Square(rook)};
    const Bitboard king_files = files_between(king, index(castling.king_to));
    const Bitboard crossed = king_files | files_between(rook, index(castling.rook_to));
    files.must_be_empty[rook > king] = crossed & ~bit(Square(king)) & ~bit(Square(rook));
    files.king_path[rook > king] = (king_files & ~bit(Square(king))) | bit(castling.king_to);
  }
  return files;
}

constexpr void add_rays(PerftLookups& tables, Square from) {
  SquareLookups& lookups = tables.squares[index(from)];
  for (int direction = 0; direction < 9; ++direction) {
    const int file_step = direction % 3 - 1;
    const int rank_step = direction / 3 - 1;
    if (file_step == 0 && rank_step == 0) continue;
    Bitboard rest = ray(from, file_step, rank_step, 7);
    (file_step == 0 || rank_step == 0 ? lookups.rook_reach : lookups.bishop_reach) |= rest;
    for (Square to = from; rest != 0;) {
      to = to + (rank_step * 8 + file_step);
      tables.beyond[index(from)][index(to)] = rest ^= bit(to);
    }
  }
}

constexpr PerftLookups make_perft_lookups() {
  PerftLookups tables{};
  for (int square = 0; square < 64; ++square) {
    add_rays(tables, Square(square));
    const Bitboard one_over = beside(bit(Square(square)));
    const Bitboard two_over = beside(one_over) & ~bit(Square(square));
    const Bitboard row = one_over | bit(Square(square));
    tables.knight_reach[square] = one_over << 16 | one_over >> 16 | two_over << 8 | two_over >> 8;
    tables.king_reach[square] = one_over | row << 8 | row >> 8;
  }
  for (int square = 0; square < 64; ++square) {
    for (Bitboard steps = tables.king_reach[square]; steps != 0; steps &= steps - 1) {
      const SquareLookups& neighbour = tables.squares[std::countr_zero(steps)];
      tables.squares[square].bishop_threats |= neighbour.bishop_reach;
      tables.squares[square].rook_threats |= neighbour.rook_reach;
    }
  }
  for (int file = 0; file < 8; ++file) {
    for (Bitboard rooks = 0; rooks < 256; ++rooks) {
      if (std::popcount(rooks) <= 2) tables.castling[file][rooks] = castling_files(file, rooks);
    }
    for (int inner = 0; inner < 64; ++inner) {
      const Bitboard attacked = kLineTables.by_file[file][inner];
      tables.by_file[file][inner] = static_cast<uint32_t>(attacked);
      for (int rank = 0; rank < 8; ++rank) {
        tables.by_rank[file][inner] |= (attacked >> rank & 1) << 8 * rank;
      }
    }
  }
  return tables;
}

}  // namespace detail

FH_TABLE(PerftLookups, perft_lookups, detail::make_perft_lookups())

FH_HD const SquareLookups& lookups_of(Square square) {
  return perft_lookups().squares[index(square)];
}
FH_HD Bitboard knight_reach(Square from) { return perft_lookups().knight_reach[index(from)]; }
FH_HD Bitboard king_reach(Square from) { return perft_lookups().king_reach[index(from)]; }
FH_HD Bitboard beyond(Square a, Square b) { return perft_lookups().beyond[index(a)][index(b)]; }

// A way to find sliding attacks has bishop() and rook(). This one is the search's.
struct SearchSliders {
  FH_HD static Bitboard bishop(Square from, Bitboard occupied) {
    return slider_attacks(kBishop, from, occupied);
  }
  FH_HD static Bitboard rook(Square from, Bitboard occupied) {
    return slider_attacks(kRook, from, occupied);
  }
};

// For a GPU, whose words have 32 bits: the board's halves are laid over each other, and one product
// gathers a line's six inner squares.
struct HalfBoardSliders {
  FH_HD static Bitboard bishop(Square from, Bitboard occupied) {
    const Bitboard* lines = geometry().lines[index(from)];
    return along_diagonal(from, lines[2], occupied) | along_diagonal(from, lines[3], occupied);
  }

  FH_HD static Bitboard rook(Square from, Bitboard occupied) {
    constexpr uint32_t kHalfFileA = 0x01010101;
    const PerftLookups& tables = perft_lookups();
    const uint32_t file = code_of(from) & 7;
    const uint32_t rank_start = code_of(from) & 56;
    const uint32_t on_rank = tables.by_file[file][low(occupied >> rank_start) >> 1 & 63] & 0xFF;
    const uint32_t overlaid =
        (low(occupied) >> file & kHalfFileA) + (high(occupied) >> file & kHalfFileA) * 16;
    const Bitboard on_file = tables.by_rank[code_of(from) >> 3][overlaid * 0x02040810 >> 26];
    return Bitboard{on_rank} << rank_start | on_file << file;
  }

 private:
  FH_HD static uint32_t code_of(Square square) { return static_cast<uint32_t>(square); }
  FH_HD static uint32_t low(Bitboard set) { return static_cast<uint32_t>(set); }
  FH_HD static uint32_t high(Bitboard set) { return static_cast<uint32_t>(set >> 32); }

  FH_HD static Bitboard along_diagonal(Square from, Bitboard line, Bitboard occupied) {
    const uint32_t overlaid = low(occupied & line) | high(occupied & line);
    const uint32_t files = perft_lookups().by_file[code_of(from) & 7][overlaid * 0x02020202 >> 26];
    return (Bitboard{files} << 32 | files) & line;
  }
};

// For any type but the pawn.
template <class Sliders, PieceType kType>
FH_HD Bitboard attacks_by(Square from, [[maybe_unused]] Bitboard occupied) {
  if constexpr (kType == kKnight) return knight_reach(from);
  if constexpr (kType == kKing) return king_reach(from);
  return (kType == kRook ? 0 : Sliders::bishop(from, occupied)) |
         (kType == kBishop ? 0 : Sliders::rook(from, occupied));
}

}  // namespace foxhound::chess
