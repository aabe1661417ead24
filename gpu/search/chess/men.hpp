// The chessmen spread over a warp: White's on lanes 0 to 15 and Black's on 16 to 31.
#pragma once

#include "engine/games/chess/chess.hpp"
#include "gpu/runtime/warp.hpp"

namespace foxhound::gpu::chess_lanes {

using namespace foxhound::chess;

inline constexpr int kLanesPerSide = 16;
inline constexpr uint32_t kCaptured = placement(Piece::kNone, Square{});

FH_HD constexpr Side side_of_lane(int lane) { return Side(lane / kLanesPerSide); }
FH_HD constexpr uint32_t lanes_of(Side side) { return 0xFFFFU << kLanesPerSide * index(side); }

struct alignas(16) Summary {
  Bitboard occupied;
  uint64_t key;
  Rights rights;
  uint32_t checkers;  // Lanes.
  Square king;        // Of the side to move.
};

// The moves that are not a man and a target: up to two of each kind, 16 bits apiece.
struct alignas(16) SpecialMoves {
  Bitboard enemies;
  uint32_t en_passant;
  uint32_t castling;
};

// One position on the search's line.
struct alignas(64) Record {
  Summary summary;
  SpecialMoves special;
  Bitboard threats;
  uint64_t structure_keys;
  alignas(32) uint16_t men[kLanes];
  alignas(4) uint8_t board[64];
  Bitboard targets[kLanesPerSide];
  bool has_accumulators;  // For the root, which every iteration enters.

  FH_HD Piece piece_on(Square square) const { return Piece(board[index(square)]); }
};

struct Men {
  PerLane<uint32_t> placements;  // kCaptured for a lane without a man.

  FH_HD bool is_alive(int lane) const { return placements[lane] != kCaptured; }
  FH_HD Square square(int lane) const { return Square(placements[lane] % 64); }
  FH_HD Piece piece(int lane) const { return Piece(placements[lane] / 64); }
  FH_HD PieceType type(int lane) const { return PieceType(placements[lane] / 128); }
  FH_HD Bitboard own_reach(int lane) const { return geometry().placements[placements[lane]].reach; }

  FH_HD Square king(Side side) const {
    return Square(Warp::from_lane(kLanesPerSide * index(side), placements) % 64);
  }

  // `types` has a bit for each PieceType wanted.
  FH_HD uint32_t lanes_with(uint32_t types) const {
    return Warp::ballot([&](int lane) { return (types >> type(lane) & 1) != 0; });
  }

  FH_HD Bitboard squares_of(uint32_t lanes) const {
    return reduce_or_64([&](int lane) {
      return Bitboard{has_lane(lanes, lane) && is_alive(lane)} << index(square(lane));
    });
  }

  // The lanes, of both sides, that attack `target`.
  FH_HD uint32_t attackers(Square target, Bitboard blockers) const {
    return Warp::ballot([&](int lane) {
      const bool is_clear = (between(target, square(lane)) & blockers) == 0;
      return contains(own_reach(lane), target) & is_clear;
    });
  }

  // The legal captures by `side` on the en passant square `target`.
  FH_HD uint32_t en_passant_moves(Side side, Square target, Bitboard occupied) const {
    const Bitboard victim = bit(en_passant_victim(target));
    uint32_t pawns = Warp::ballot([&](int lane) {
      return piece(lane) == piece_of(side, kPawn) && contains(beside(victim), square(lane));
    });
    uint32_t moves = 0;
    FH_NO_UNROLL
    while (pawns != 0) {
      const auto from = Square(Warp::from_lane(take_first_lane(pawns), placements) % 64);
      const uint32_t enemies = Warp::ballot(
          [&](int lane) { return side_of_lane(lane) != side && !contains(victim, square(lane)); });
      if ((attackers(king(side), occupied ^ bit(from) ^ victim ^ bit(target)) & enemies) == 0) {
        moves = moves << 16 | code(make_move(from, target, MoveKind::kEnPassant));
      }
    }
    return moves;
  }

  FH_HD void play(Move move, Piece mover) {
    const uint32_t leaves = placement(mover, from_of(move));
    uint32_t arrives = placement(mover, to_of(move));
    Square struck = to_of(move);
    uint32_t struck_becomes = kCaptured;
    if (rarely(kind_of(move) != MoveKind::kNormal)) {
      if (kind_of(move) == MoveKind::kCastle) {
        const Castling castling(from_of(move), to_of(move));
        arrives = placement(mover, castling.king_to);
        struck_becomes = placement(piece_of(side_of(mover), kRook), castling.rook_to);
      } else if (kind_of(move) == MoveKind::kEnPassant) {
        struck = en_passant_victim(struck);
      } else {
        arrives = placement(piece_of(side_of(mover), promoted_type(move)), to_of(move));
      }
    }
    Warp::each([&](int lane) {
      if (placements[lane] == leaves) {
        placements[lane] = arrives;
      } else if (square(lane) == struck && is_alive(lane)) {
        placements[lane] = struck_becomes;
      }
    });
  }
};

// The attackers of a square, for exchange_reaches.
class LaneAttackers {
 public:
  FH_HD LaneAttackers(const Men& men, Move move, Bitboard occupied)
      : occupied_(occupied_after(move, occupied)),
        paths_(per_lane([&](int lane) { return between(to_of(move), men.square(lane)); })),
        offers_(per_lane([&](int lane) {
          return contains(men.own_reach(lane), to_of(move)) && contains(occupied_, men.square(lane))
                     ? men.placements[lane]
                     : kCaptured;
        })) {}

  // Placements sort by type and then by square.
  FH_HD PieceType take_cheapest(Side side) {
    const uint32_t cheapest = Warp::reduce_min([&](int lane) {
      return side_of_lane(lane) == side && (paths_[lane] & occupied_) == 0 ? offers_[lane]
                                                                           : kCaptured;
    });
    if (cheapest == kCaptured) return kNoType;
    occupied_ ^= bit(Square(cheapest % 64));
    Warp::each(
        [&](int lane) { offers_[lane] = offers_[lane] == cheapest ? kCaptured : offers_[lane]; });
    return PieceType(cheapest / 128);
  }

 private:
  Bitboard occupied_;
  PerLane<Bitboard> paths_;
  PerLane<uint32_t> offers_;
};

}  // namespace foxhound::gpu::chess_lanes
