// Legal chess moves.
#pragma once

#include "engine/games/chess/position.hpp"

namespace foxhound::chess {

// What checks and pins leave to the side to move.
class MoveGenerator {
 public:
  FH_HD explicit MoveGenerator(const Position& position) : MoveGenerator(position, 0, 0) {
    pinned_ = find_pinned();
    knows_threats_ = false;
  }

  // For a caller that has found these already.
  FH_HD MoveGenerator(const Position& position, Bitboard pinned, Bitboard threats)
      : position_(position),
        us_(position.side()),
        king_(position.king(us_)),
        occupied_(position.occupied()),
        pinned_(pinned),
        evasions_(find_evasions()),
        threats_(threats) {}

  FH_HD Bitboard evasions() const { return evasions_; }

  template <MoveSet kSet, class Sink>
  FH_HD void generate(Sink& sink) const {
    const Bitboard theirs = position_.pieces(~us_);
    const Bitboard wanted =
        (kSet == MoveSet::kQuiet ? 0 : theirs) | (kSet == MoveSet::kNoisy ? 0 : ~occupied_);
    add_pawn_moves<kSet>(sink);
    add_piece_moves(kKnight, position_.pieces(us_, kKnight) & ~pinned_, wanted, sink);
    const Bitboard queens = position_.pieces(us_, kQueen);
    add_piece_moves(kBishop, position_.pieces(us_, kBishop) | queens, wanted, sink);
    add_piece_moves(kRook, position_.pieces(us_, kRook) | queens, wanted, sink);
    add_king_steps<kSet>(reach(kKing, king_) & wanted, sink);
    if constexpr (kSet != MoveSet::kNoisy) {
      for (Bitboard rooks = position_.rights().castling_rooks(us_); rooks != 0;) {
        const Square rook = take_first_square(rooks);
        if (can_castle(rook)) sink(make_move(king_, rook, MoveKind::kCastle));
      }
    }
  }

  FH_HD bool is_legal(Move move) const {
    const Square from = from_of(move);
    const Square to = to_of(move);
    const MoveKind kind = kind_of(move);
    if (!contains(position_.pieces(us_), from) || kind > MoveKind::kCastle) return false;
    if (kind == MoveKind::kCastle) {
      return from == king_ && contains(position_.rights().castling_rooks(us_), to) &&
             can_castle(to);
    }
    if (kind == MoveKind::kEnPassant) {
      return position_.rights().has_en_passant() && to == position_.rights().en_passant() &&
             contains(position_.en_passant_capturers(to), from);
    }
    const Piece piece = position_.piece_on(from);
    const bool is_pawn = type_of(piece) == kPawn;
    if (is_promotion(move) != (is_pawn && contains(kRank1 | kRank8, to))) return false;
    const Bitboard targets =
        is_pawn ? pawn_targets(from) : attacks(piece, from, occupied_) & ~position_.pieces(us_);
    if (!contains(targets, to)) return false;
    return from == king_ ? is_safe_for_king(to) : contains(evasions_, to) && keeps_pin(from, to);
  }

 private:
  FH_HD Bitboard find_pinned() const {
    const Bitboard queens = position_.pieces(kQueen);
    Bitboard snipers =
        position_.pieces(~us_) & ((reach(kBishop, king_) & (position_.pieces(kBishop) | queens)) |
                                  (reach(kRook, king_) & (position_.pieces(kRook) | queens)));
    Bitboard pinned = 0;
    while (snipers != 0) {
      const Bitboard blockers = between(king_, take_first_square(snipers)) & occupied_;
      if (!has_several_bits(blockers)) pinned |= blockers;
    }
    return pinned;
  }

  // Where a man other than the king must go: anywhere, unless in check.
  FH_HD Bitboard find_evasions() const {
    const Bitboard checkers = position_.checkers();
    if (checkers == 0) return ~Bitboard{0};
    return has_several_bits(checkers) ? 0 : checkers | between(king_, first_square(checkers));
  }

  FH_HD bool keeps_pin(Square from, Square to) const {
    return !contains(pinned_, from) || contains(line_through(king_, from), to);
  }

  FH_HD bool is_safe_for_king(Square to) const {
    if (knows_threats_) return !contains(threats_, to);
    return position_.attackers(~us_, to, occupied_ ^ bit(king_)) == 0;
  }

  FH_HD bool can_castle(Square rook) const {
    const Castling castling(king_, rook);
    if (position_.in_check() || (castling.must_be_empty() & occupied_) != 0) return false;
    // In Chess960 the rook may be all that shields the king's target square.
    const Bitboard blockers = occupied_ ^ bit(rook);
    for (Bitboard path = castling.king_path(); path != 0;) {
      if (position_.attackers(~us_, take_first_square(path), blockers) != 0) return false;
    }
    return true;
  }

  FH_HD Bitboard pawn_targets(Square from) const {
    const Bitboard step = advance(bit(from), us_) & ~occupied_;
    return step | (advance(step & relative_rank_set(2, us_), us_) & ~occupied_) |
           (reach(piece_of(us_, kPawn), from) & position_.pieces(~us_));
  }

  // A sink may take a whole set of targets at once.
  template <class Sink, class MoveTo>
  FH_HD static void add_each(Bitboard targets, Sink& sink, MoveTo move_to) {
    if constexpr (requires { sink.add_each(targets, move_to); }) {
      sink.add_each(targets, move_to);
    } else {
      while (targets != 0) sink(move_to(take_first_square(targets)));
    }
  }

  template <MoveSet kSet, class Sink>
  FH_HD void add_king_steps(Bitboard targets, Sink& sink) const {
    // Captures are so few that testing each is quicker than finding every attacked square.
    if constexpr (kSet == MoveSet::kNoisy) {
      while (targets != 0) {
        const Square to = take_first_square(targets);
        if (is_safe_for_king(to)) sink(make_move(king_, to));
      }
    } else if (targets != 0) {
      add_each(targets & ~(knows_threats_ ? threats_ : position_.threats()), sink,
               [&](Square to) { return make_move(king_, to); });
    }
  }

  template <class Sink>
  FH_HD void add_piece_moves(PieceType type, Bitboard men, Bitboard wanted, Sink& sink) const {
    while (men != 0) {
      const Square from = take_first_square(men);
      Bitboard targets = attacks(piece_of(kWhite, type), from, occupied_) & wanted & evasions_;
      if (contains(pinned_, from)) targets &= line_through(king_, from);
      add_each(targets, sink, [&](Square to) { return make_move(from, to); });
    }
  }

  template <class Sink>
  FH_HD void add_pawn_steps(Bitboard targets, int step, Sink& sink) const {
    add_each(targets & evasions_, sink, [&](Square to) { return make_move(to - step, to); });
  }

  template <MoveSet kSet, class Sink>
  FH_HD void add_promotions(Bitboard pawns, Sink& sink) const {
    constexpr int kFirst = kSet == MoveSet::kNoisy ? kQueen : kKnight;
    constexpr int kLast = kSet == MoveSet::kQuiet ? kRook : kQueen;
    while (pawns != 0) {
      const Square from = take_first_square(pawns);
      for (Bitboard targets = pawn_targets(from) & evasions_; targets != 0;) {
        const Square to = take_first_square(targets);
        if (!keeps_pin(from, to)) continue;
        for (int type = kFirst; type <= kLast; ++type) {
          sink(make_move(from, to, promotion_to(PieceType(type))));
        }
      }
    }
  }

  template <MoveSet kSet, class Sink>
  FH_HD void add_pawn_moves(Sink& sink) const {
    const Bitboard promoting = position_.pieces(us_, kPawn) & relative_rank_set(6, us_);
    // The squares in front of the pawns that no pin keeps from moving along `line`.
    const auto ahead = [&](Bitboard line) {
      return advance((position_.pieces(us_, kPawn) ^ promoting) & (~pinned_ | line), us_);
    };
    const Bitboard* lines = geometry().lines[index(king_)];
    add_promotions<kSet>(promoting, sink);
    if constexpr (kSet != MoveSet::kNoisy) {
      const Bitboard steps = ahead(lines[1]) & ~occupied_;
      add_pawn_steps(steps, forward(us_), sink);
      add_pawn_steps(advance(steps & relative_rank_set(2, us_), us_) & ~occupied_, 2 * forward(us_),
                     sink);
    }
    if constexpr (kSet != MoveSet::kQuiet) {
      const Bitboard to_west = ahead(lines[3 - index(us_)]) & ~kFileA;
      const Bitboard to_east = ahead(lines[2 + index(us_)]) & ~kFileH;
      add_pawn_steps(to_west >> 1 & position_.pieces(~us_), forward(us_) - 1, sink);
      add_pawn_steps(to_east << 1 & position_.pieces(~us_), forward(us_) + 1, sink);
      if (!position_.rights().has_en_passant()) return;
      const Square target = position_.rights().en_passant();
      for (Bitboard pawns = position_.en_passant_capturers(target); pawns != 0;) {
        sink(make_move(take_first_square(pawns), target, MoveKind::kEnPassant));
      }
    }
  }

  const Position& position_;
  Side us_;
  Square king_;
  Bitboard occupied_;
  Bitboard pinned_;
  Bitboard evasions_;
  Bitboard threats_;
  bool knows_threats_ = true;
};

template <MoveSet kSet, class Sink>
FH_HD void Position::for_each_move(Sink sink) const {
  MoveGenerator(*this).generate<kSet>(sink);
}

FH_HD bool Position::is_legal(Move move) const { return MoveGenerator(*this).is_legal(move); }

}  // namespace foxhound::chess
