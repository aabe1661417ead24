// The part of a chess position that is not on the board.
#pragma once

#include "engine/games/chess/geometry.hpp"

namespace foxhound::chess {

// Where the king and rook of a castling move go.
struct Castling {
  Square king_from, king_to, rook_from, rook_to;

  FH_HD constexpr Castling(Square king, Square rook)
      : king_from(king),
        king_to(square_at(rook > king ? 6 : 2, rank_of(king))),
        rook_from(rook),
        rook_to(square_at(rook > king ? 5 : 3, rank_of(king))) {}

  // None of these may be attacked.
  FH_HD Bitboard king_path() const { return between(king_from, king_to) | bit(king_to); }

  FH_HD Bitboard must_be_empty() const {
    return (king_path() | between(rook_from, rook_to) | bit(rook_to)) & ~bit(king_from) &
           ~bit(rook_from);
  }
};

// The side to move, castling rights, the en passant square and the fifty-move clock, in a word.
class Rights {
 public:
  static constexpr int kMaxClock = 511;

  FH_HD constexpr Side side() const { return Side(bits_ & 1); }
  FH_HD constexpr int clock() const { return static_cast<int>(bits_ >> kClockShift); }

  // Set only while a capture there is legal, so that equal positions have equal keys.
  FH_HD constexpr bool has_en_passant() const { return (bits_ & kEnPassantMask) != 0; }
  FH_HD constexpr Square en_passant() const { return Square((bits_ & kEnPassantMask) >> 1); }

  // The rooks that `side` may still castle with.
  FH_HD constexpr Bitboard castling_rooks(Side side) const {
    return Bitboard{bits_ >> (kCastlingShift + 8 * index(side)) & 0xFF} << 56 * index(side);
  }

  FH_HD constexpr bool can_castle() const {
    return (bits_ >> (kCastlingShift + 8 * index(side())) & 0xFF) != 0;
  }

  FH_HD constexpr uint64_t key() const { return (bits_ & ~kClockMask) * kGoldenRatio; }

  FH_HD constexpr void set_side(Side side) { bits_ = (bits_ & ~1U) | index(side); }
  FH_HD constexpr void set_en_passant(Square target) { bits_ |= index(target) << 1; }
  FH_HD constexpr void allow_castling(Square rook) { bits_ |= castling_bit(rook); }

  FH_HD constexpr void set_clock(int plies) {
    bits_ = (bits_ & ~kClockMask) | static_cast<uint32_t>(lesser(plies, int{kMaxClock}))
                                        << kClockShift;
  }

  // Ends the turn of the side to move.
  FH_HD constexpr void pass_turn(bool resets_clock) {
    set_clock(resets_clock ? 0 : clock() + 1);
    bits_ = (bits_ & ~kEnPassantMask) ^ 1;
  }

  // Call before pass_turn.
  FH_HD constexpr void update_castling(Move move, bool king_moves) {
    if ((bits_ & kCastlingMask) == 0) return;
    bits_ &= ~(castling_bit(from_of(move)) | castling_bit(to_of(move)));
    if (king_moves) bits_ &= ~(0xFFU << (kCastlingShift + 8 * index(side())));
  }

 private:
  static constexpr int kCastlingShift = 7;
  static constexpr int kClockShift = 23;
  static constexpr uint32_t kEnPassantMask = 63 << 1;
  static constexpr uint32_t kCastlingMask = 0xFFFFU << kCastlingShift;
  static constexpr uint32_t kClockMask = ~0U << kClockShift;

  FH_HD static constexpr uint32_t castling_bit(Square square) {
    const Bitboard set = bit(square);
    return static_cast<uint32_t>((set & kRank1) | (set & kRank8) >> 48) << kCastlingShift;
  }

  uint32_t bits_ = 0;
};

// Whether the side to move could bring back the earlier position with one quiet move.
template <class PieceOn>
FH_HD bool is_one_move_from(Bitboard earlier_occupied, uint64_t earlier_key, Bitboard occupied,
                            uint64_t key, Rights rights, PieceOn piece_on) {
  const Bitboard arrived = occupied & ~earlier_occupied;
  if (!rarely(arrived != 0 && !has_several_bits(arrived))) return false;
  const Square from = first_square(arrived);
  const Square to = first_square(earlier_occupied & ~occupied);
  const Piece piece = piece_on(from);
  key ^= rights.key() ^ geometry().placements[placement(piece, from)].key ^
         geometry().placements[placement(piece, to)].key;
  const bool is_own = side_of(piece) == rights.side();
  rights.pass_turn(false);
  return (key ^ rights.key()) == earlier_key && is_own && contains(reach(piece, from), to) &&
         (between(from, to) & occupied) == 0;
}

// No series of legal moves can give mate. `heavy` holds pawns, rooks and queens of both sides.
FH_HD constexpr bool is_insufficient_material(Bitboard heavy, Bitboard knights, Bitboard bishops) {
  if (heavy != 0) return false;
  if (!has_several_bits(knights | bishops)) return true;
  return knights == 0 && ((bishops & kDarkSquares) == 0 || (bishops & ~kDarkSquares) == 0);
}

inline constexpr int kFiftyMovePlies = 100;

}  // namespace foxhound::chess
