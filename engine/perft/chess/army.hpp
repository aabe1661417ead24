// One side's men, with what checks and pins leave to them.
#pragma once

#include "engine/perft/chess/lookups.hpp"
#include "engine/perft/chess/quad_board.hpp"

namespace foxhound::chess {

// The squares that pawns aim at, as far as pins let them.
struct PawnAims {
  Bitboard ahead, west, east;
};

// The targets of pawn moves other than en passant.
struct PawnMoves {
  Bitboard single, twice, west, east;
};

// The squares whose safety decides the king's moves.
struct KingRoom {
  Bitboard steps;
  // For each wing, the files that castling crosses; none if it is barred in another way.
  uint32_t castling_paths[2];

  FH_HD uint32_t castling_files() const { return castling_paths[0] | castling_paths[1]; }

  FH_HD bool can_castle(int wing, uint32_t attacked_files) const {
    return castling_paths[wing] != 0 && (castling_paths[wing] & attacked_files) == 0;
  }
};

template <class Sliders, Side kSide>
struct Army {
  static constexpr Side kOther = kSide == kWhite ? kBlack : kWhite;
  static constexpr int kHomeShift = kSide == kWhite ? 0 : 56;
  static constexpr Bitboard kLastRank = kSide == kWhite ? kRank8 : kRank1;
  static constexpr Bitboard kThirdRank = kSide == kWhite ? kRank1 << 16 : kRank8 >> 16;

  const QuadBoard board;
  const Bitboard occupied;
  const Bitboard own;
  const Square king;
  Bitboard pinned = 0;
  Bitboard evasions;  // Where a man other than the king must go: anywhere, unless in check.

  FH_HD explicit Army(const QuadBoard& position)
      : board(position),
        occupied(position.occupied()),
        own(position.men(kSide)),
        king(any_square(position.kings() & own)) {
    const Bitboard leapers = checking_leapers();
    evasions = leapers == 0 ? ~Bitboard{0} : has_several_bits(leapers) ? 0 : leapers;
    for (Bitboard rest = snipers(); rest != 0;) {
      const Square sniper = take_any_square(rest);
      const Bitboard path = between(king, sniper);
      if ((path & occupied) == 0) evasions &= path | bit(sniper);
      if (!has_several_bits(path & occupied)) pinned |= path & own;
    }
  }

  FH_HD Bitboard enemies() const { return occupied ^ own; }
  FH_HD bool in_check() const { return evasions != ~Bitboard{0}; }
  FH_HD static uint32_t home_files(Bitboard set) { return set >> kHomeShift & 0xFF; }

  // The enemy sliders that would give check on an empty board.
  FH_HD Bitboard snipers() const {
    const SquareLookups& lines = lookups_of(king);
    return ~own & ((lines.bishop_reach & board.sliders(kBishop)) |
                   (lines.rook_reach & board.sliders(kRook)));
  }

  FH_HD Bitboard pin_line(Square from) const {
    return rarely(contains(pinned, from)) ? line_through(king, from) : ~Bitboard{0};
  }

  FH_HD PawnAims pawn_aims() const {
    const Bitboard pawns = board.pawns() & own;
    PawnAims movers{pawns, pawns, pawns};
    if (rarely((pawns & pinned) != 0)) {
      const Bitboard* lines = geometry().lines[index(king)];
      movers = {pawns & (~pinned | lines[1]), pawns & (~pinned | lines[3 - index(kSide)]),
                pawns & (~pinned | lines[2 + index(kSide)])};
    }
    return {advance(movers.ahead, kSide), advance((movers.west & ~kFileA) >> 1, kSide),
            advance((movers.east & ~kFileH) << 1, kSide)};
  }

  FH_HD PawnMoves pawn_moves(const PawnAims& aims) const {
    const Bitboard single = aims.ahead & ~occupied;
    return {single & evasions, advance(single & kThirdRank, kSide) & ~occupied & evasions,
            aims.west & enemies() & evasions, aims.east & enemies() & evasions};
  }

  FH_HD static int count_pawn_moves(const PawnMoves& moves) {
    const int count = count_bits(moves.single | moves.twice | moves.west) + count_bits(moves.east);
    if (!rarely(((moves.single | moves.west | moves.east) & kLastRank) != 0)) return count;
    return count + 3 * (count_bits((moves.single | moves.west) & kLastRank) +
                        count_bits(moves.east & kLastRank));
  }

  // The pawns that may capture en passant, where the board has such a square.
  FH_HD Bitboard en_passant_capturers() const {
    const Bitboard victim = advance(board.en_passant(), kOther);
    if ((checking_leapers() & ~victim) != 0) return 0;
    Bitboard capturers = 0;
    for (Bitboard pawns = beside(victim) & board.pawns() & own; pawns != 0;) {
      const Bitboard pawn = bit(take_any_square(pawns));
      const Bitboard blockers = occupied ^ pawn ^ victim ^ board.en_passant();
      capturers |= pawn;
      for (Bitboard rest = snipers(); rest != 0;) {
        if ((between(king, take_any_square(rest)) & blockers) == 0) capturers &= ~pawn;
      }
    }
    return capturers;
  }

  // In Chess960 a rook may be pinned on its home rank, and castling would then expose the king.
  FH_HD KingRoom king_room() const {
    KingRoom room{king_reach(king) & ~own, {0, 0}};
    const uint32_t rooks = home_files(board.castling_rooks() & ~pinned);
    if (rooks == 0 || in_check()) return room;
    const CastlingFiles files = perft_lookups().castling[file_of(king)][rooks];
    for (int wing = 0; wing < 2; ++wing) {
      const bool is_clear = (files.must_be_empty[wing] & home_files(occupied)) == 0;
      room.castling_paths[wing] = is_clear ? files.king_path[wing] : 0;
    }
    return room;
  }

  FH_HD static int count_king_moves(const KingRoom& room, Bitboard attacked) {
    return count_bits(room.steps & ~attacked) + room.can_castle(0, home_files(attacked)) +
           room.can_castle(1, home_files(attacked));
  }

  // What the enemy attacks, seeing through the king. It is right only within `room`.
  FH_HD Bitboard danger(const KingRoom& room) const {
    if (room.steps == 0 && room.castling_files() == 0) return 0;
    Bitboard attacked = advance(beside(board.pawns() & ~own), kOther) |
                        king_reach(any_square(board.kings() & ~own));
    for (Bitboard knights = board.knights() & ~own; knights != 0;) {
      attacked |= knight_reach(take_any_square(knights));
    }
    const SquareLookups& at_king = lookups_of(king);
    const Bitboard also_far = room.castling_files() != 0 ? ~Bitboard{0} : 0;
    const Bitboard blockers = occupied ^ (board.kings() & own);
    for (Bitboard men = board.sliders(kBishop) & ~own & (at_king.bishop_threats | also_far);
         men != 0;) {
      attacked |= Sliders::bishop(take_any_square(men), blockers);
    }
    for (Bitboard men = board.sliders(kRook) & ~own & (at_king.rook_threats | also_far);
         men != 0;) {
      attacked |= Sliders::rook(take_any_square(men), blockers);
    }
    return attacked;
  }

  FH_HD int count_moves() const {
    const KingRoom room = king_room();
    int count = count_king_moves(room, danger(room)) + count_pawn_moves(pawn_moves(pawn_aims())) +
                count_piece_moves<kKnight>(board.knights() & ~pinned) +
                count_piece_moves<kBishop>(board.sliders(kBishop)) +
                count_piece_moves<kRook>(board.sliders(kRook));
    if (rarely(board.en_passant() != 0)) count += count_bits(en_passant_capturers());
    return count;
  }

 private:
  FH_HD Bitboard checking_leapers() const {
    return ~own & ((knight_reach(king) & board.knights()) |
                   (advance(beside(board.kings() & own), kSide) & board.pawns()));
  }

  template <PieceType kType>
  FH_HD int count_piece_moves(Bitboard men) const {
    const Bitboard allowed = ~own & evasions;
    int count = 0;
    for (Bitboard rest = men & own; rest != 0;) {
      const Square from = take_any_square(rest);
      const Bitboard targets = attacks_by<Sliders, kType>(from, occupied) & allowed;
      count += count_bits(kType == kKnight ? targets : targets & pin_line(from));
    }
    return count;
  }
};

}  // namespace foxhound::chess
