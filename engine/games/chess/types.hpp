// Chess pieces and the meaning of a Move's bits.
#pragma once

#include "engine/core/move.hpp"
#include "engine/core/square.hpp"

namespace foxhound::chess {

inline constexpr Side kWhite = Side::kFirst;
inline constexpr Side kBlack = Side::kSecond;

enum PieceType : uint32_t { kPawn, kKnight, kBishop, kRook, kQueen, kKing, kNoType };

// Twice the type, plus the side.
enum class Piece : uint32_t { kNone = 12 };

FH_HD constexpr int index(Piece piece) { return static_cast<int>(piece); }
FH_HD constexpr Piece piece_of(Side side, PieceType type) { return Piece(type * 2 + index(side)); }
FH_HD constexpr PieceType type_of(Piece piece) { return PieceType(index(piece) >> 1); }
FH_HD constexpr Side side_of(Piece piece) { return Side(index(piece) & 1); }

// A piece on a square, as one index into tables. Piece::kNone has rows too, all zero.
inline constexpr int kPlacements = 13 * 64;
FH_HD constexpr int placement(Piece piece, Square square) {
  return index(piece) * 64 + index(square);
}

// Castling is the king taking its own rook, which is unambiguous in Chess960.
enum class MoveKind : uint32_t {
  kNormal,
  kPromoteKnight,
  kPromoteBishop,
  kPromoteRook,
  kPromoteQueen,
  kEnPassant,
  kCastle,
};

FH_HD constexpr Move make_move(Square from, Square to, MoveKind kind = MoveKind::kNormal) {
  return Move(index(to) | index(from) << 6 | static_cast<int>(kind) << 12);
}

FH_HD constexpr Square to_of(Move move) { return Square(code(move) & 63); }
FH_HD constexpr Square from_of(Move move) { return Square(code(move) >> 6 & 63); }
FH_HD constexpr MoveKind kind_of(Move move) { return MoveKind(code(move) >> 12); }
FH_HD constexpr MoveKind promotion_to(PieceType type) { return MoveKind(type); }
FH_HD constexpr PieceType promoted_type(Move move) { return PieceType(kind_of(move)); }

FH_HD constexpr bool is_promotion(Move move) {
  return kind_of(move) >= MoveKind::kPromoteKnight && kind_of(move) <= MoveKind::kPromoteQueen;
}

FH_HD constexpr int forward(Side side) { return side == kWhite ? 8 : -8; }
FH_HD constexpr Bitboard advance(Bitboard set, Side side) {
  return side == kWhite ? set << 8 : set >> 8;
}
FH_HD constexpr int relative_rank(int rank, Side side) { return side == kWhite ? rank : 7 - rank; }

FH_HD constexpr Bitboard relative_rank_set(int rank, Side side) {
  return kRank1 << 8 * relative_rank(rank, side);
}

// The pawn that an en passant capture removes.
FH_HD constexpr Square en_passant_victim(Square target) { return Square(index(target) ^ 8); }

// Captures and queen promotions are noisy; other promotions are quiet even when they capture.
FH_HD constexpr MoveFacts facts_of(Move move, Piece mover, Piece on_target) {
  const MoveKind kind = kind_of(move);
  const int slot = placement(mover, to_of(move));
  const int captured = static_cast<int>(type_of(on_target));
  const bool is_normal = kind == MoveKind::kNormal;
  const bool queens = kind == MoveKind::kPromoteQueen;
  return {slot,
          is_normal ? captured
          : queens  ? int{kQueen} + 1
                    : int{kPawn},
          is_normal ? captured != kNoType : queens || kind == MoveKind::kEnPassant};
}

// What exchanges count a piece as. The king and an empty square are worth nothing.
FH_HD constexpr int exchange_value(PieceType type) {
  return static_cast<int>(0x095331U >> (4 * type) & 15) * 100;
}

}  // namespace foxhound::chess
