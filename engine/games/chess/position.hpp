// The rules of chess and Chess960, on bitboards.
#pragma once

#include "engine/core/game.hpp"
#include "engine/games/chess/attacks.hpp"
#include "engine/games/chess/rights.hpp"

namespace foxhound::chess {

namespace wide {
class Moves;
}

class Position {
 public:
  static constexpr SearchStyle kSearchStyle{
      .prunes = true, .quiescence_plies = 32, .bench_depth = 15};

  // An empty board. Set one up with put(), then finish_setup().
  FH_HD Position() {
    for (uint8_t& piece : board_) piece = index(Piece::kNone);
  }

  FH_HD void put(Piece piece, Square square) {
    toggle(piece, square);
    board_[index(square)] = index(piece);
  }

  // Each side has one king. `rights` has no en passant square yet.
  FH_HD void finish_setup(Rights rights, uint32_t move_number) {
    rights_ = rights;
    move_number_ = move_number;
    find_checkers();
  }

  // Records the square if the side to move can capture there.
  FH_HD void offer_en_passant(Square target) {
    if (en_passant_capturers(target) != 0) rights_.set_en_passant(target);
  }

  FH_HD Side side() const { return rights_.side(); }
  FH_HD Rights rights() const { return rights_; }
  FH_HD int64_t move_number() const { return move_number_; }
  FH_HD uint64_t key() const { return piece_key_ ^ rights_.key(); }
  FH_HD uint64_t piece_key() const { return piece_key_; }
  FH_HD uint64_t structure_keys() const { return structure_keys_; }

  FH_HD Piece piece_on(Square square) const { return Piece(board_[index(square)]); }
  FH_HD Bitboard occupied() const { return by_side_[0] | by_side_[1]; }
  FH_HD int men() const { return count_bits(occupied()); }
  FH_HD Bitboard pieces(Side side) const { return by_side_[index(side)]; }
  FH_HD Bitboard pieces(PieceType type) const { return by_type_[type]; }
  FH_HD Bitboard pieces(Side side, PieceType type) const { return pieces(side) & pieces(type); }
  FH_HD Square king(Side side) const { return first_square(pieces(side, kKing)); }
  FH_HD Bitboard checkers() const { return checkers_; }
  FH_HD bool in_check() const { return checkers_ != 0; }

  // The men of `side` that attack `target` when the squares in `blockers` are occupied.
  FH_HD Bitboard attackers(Side side, Square target, Bitboard blockers) const {
    return pieces(side) & ((reach(piece_of(~side, kPawn), target) & pieces(kPawn)) |
                           (reach(kKnight, target) & pieces(kKnight)) |
                           (reach(kKing, target) & pieces(kKing)) | sliders_on(target, blockers));
  }

  FH_HD Outcome outcome_without_moves() const {
    return in_check() ? Outcome::kLoss : Outcome::kDraw;
  }
  FH_HD int reversible_plies() const { return rights_.clock(); }

  FH_HD bool is_drawn_by_rule() const {
    return rights_.clock() >= kFiftyMovePlies ||
           is_insufficient_material(pieces(kPawn) | pieces(kRook) | pieces(kQueen), pieces(kKnight),
                                    pieces(kBishop));
  }

  // With only pawns, zugzwang is common.
  FH_HD bool null_move_is_sound() const {
    return (pieces(side()) & ~pieces(kPawn) & ~pieces(kKing)) != 0;
  }

  FH_HD MoveFacts facts(Move move) const {
    return facts_of(move, piece_on(from_of(move)), piece_on(to_of(move)));
  }

  template <class Visit>
  FH_HD static void for_each_slot_run(Side side, Visit visit) {
    for (uint32_t type = kPawn; type <= kKing; ++type)
      visit(placement(piece_of(side, PieceType(type)), Square{}));
  }

  FH_HD bool gives_check(Move move) const {
    return checks_directly(piece_on(from_of(move)), to_of(move), king(~side()), occupied());
  }

  // The same for many moves, by their slots.
  struct CheckSquares {
    Bitboard by_type[6];

    FH_HD bool has(uint32_t slot) const { return contains(by_type[slot / 128], Square(slot % 64)); }
  };

  FH_HD CheckSquares check_squares() const {
    const Square target = king(~side());
    const Bitboard diagonal = slider_attacks(kBishop, target, occupied());
    const Bitboard straight = slider_attacks(kRook, target, occupied());
    return {{reach(piece_of(~side(), kPawn), target), reach(kKnight, target), diagonal, straight,
             diagonal | straight, reach(kKing, target)}};
  }

  // No capture or pawn move has been made since `earlier`.
  FH_HD bool can_return_to(const Position& earlier) const {
    return is_one_move_from(earlier.occupied(), earlier.key(), occupied(), key(), rights_,
                            [&](Square square) { return piece_on(square); });
  }

  // The key after `move`, unless it is special or changes castling or en passant rights.
  FH_HD uint64_t likely_key_after(Move move) const {
    Rights rights = rights_;
    rights.pass_turn(true);
    const auto key_of = [](Piece piece, Square square) {
      return geometry().placements[placement(piece, square)].key;
    };
    const Square from = from_of(move);
    const Square to = to_of(move);
    return piece_key_ ^ rights.key() ^ key_of(piece_on(from), from) ^ key_of(piece_on(from), to) ^
           key_of(piece_on(to), to);
  }

  // The squares that the opponent attacks, seeing through the king.
  FH_HD Bitboard threats() const {
    const Side them = ~side();
    const Bitboard blockers = occupied() ^ pieces(side(), kKing);
    Bitboard attacked = advance(beside(pieces(them, kPawn)), them) | reach(kKing, king(them));
    const auto add = [&](PieceType type, Bitboard men) {
      while (men != 0)
        attacked |= attacks(piece_of(kWhite, type), take_first_square(men), blockers);
    };
    add(kKnight, pieces(them, kKnight));
    add(kBishop, pieces(them, kBishop) | pieces(them, kQueen));
    add(kRook, pieces(them, kRook) | pieces(them, kQueen));
    return attacked;
  }

  template <class Squares>
  FH_HD static Pressure pressure(Move move, MoveFacts facts, const Squares& threats) {
    const int leaves = contains(threats, from_of(move)) ? 1 : 0;
    const int enters = contains(threats, to_of(move)) ? 1 : 0;
    const int weight = 0x042110 >> 4 * (facts.slot / 128) & 15;  // By the mover's type.
    return {2 * leaves + enters, (leaves - enters) * weight};
  }

  // Defined in move_generation.hpp.
  template <MoveSet kSet = MoveSet::kAll, class Sink>
  FH_HD void for_each_move(Sink sink) const;
  // Takes any 15 bits.
  FH_HD bool is_legal(Move move) const;

  // Defined in exchange.hpp.
  FH_HD bool exchange_gains(Move move, int threshold) const;

  // Also takes Move::kNull, when not in check.
  FH_HD void play(Move move) {
    move_number_ += index(side());
    if (move == Move::kNull) {
      rights_.pass_turn(false);
      return;
    }
    const Square from = from_of(move);
    const Square to = to_of(move);
    const Piece mover = piece_on(from);
    const bool captures = contains(pieces(~side()), to);
    move_men(move, mover, captures);
    rights_.update_castling(move, type_of(mover) == kKing);
    rights_.pass_turn(captures || type_of(mover) == kPawn);
    find_checkers();
    if (type_of(mover) == kPawn && (index(from) ^ index(to)) == 16) {
      offer_en_passant(en_passant_victim(to));
    }
  }

  // Bishops, rooks and queens of both sides that attack `target`.
  FH_HD Bitboard sliders_on(Square target, Bitboard blockers) const {
    return (slider_attacks(kBishop, target, blockers) & (pieces(kBishop) | pieces(kQueen))) |
           (slider_attacks(kRook, target, blockers) & (pieces(kRook) | pieces(kQueen)));
  }

  // The pawns of the side to move that may legally capture en passant on `target`.
  FH_HD Bitboard en_passant_capturers(Square target) const {
    const Bitboard victim = bit(en_passant_victim(target));
    Bitboard capturers = 0;
    for (Bitboard pawns = beside(victim) & pieces(side(), kPawn); pawns != 0;) {
      const Bitboard pawn = bit(take_first_square(pawns));
      const Bitboard blockers = occupied() ^ pawn ^ victim ^ bit(target);
      if ((attackers(~side(), king(side()), blockers) & ~victim) == 0) capturers |= pawn;
    }
    return capturers;
  }

 private:
  friend class wide::Moves;

  FH_HD void toggle(Piece piece, Square square) {
    by_type_[type_of(piece)] ^= bit(square);
    by_side_[index(side_of(piece))] ^= bit(square);
    piece_key_ ^= geometry().placements[placement(piece, square)].key;
    structure_keys_ ^= geometry().structure_keys[placement(piece, square)];
  }

  FH_HD void lift(Square square) {
    toggle(piece_on(square), square);
    board_[index(square)] = index(Piece::kNone);
  }

  FH_HD void move_men(Move move, Piece mover, bool captures) {
    const Square to = to_of(move);
    lift(from_of(move));
    if (kind_of(move) == MoveKind::kCastle) {
      const Castling castling(from_of(move), to);
      lift(to);
      put(mover, castling.king_to);
      put(piece_of(side(), kRook), castling.rook_to);
      return;
    }
    if (captures || kind_of(move) == MoveKind::kEnPassant)
      lift(captures ? to : en_passant_victim(to));
    put(is_promotion(move) ? piece_of(side(), promoted_type(move)) : mover, to);
  }

  FH_HD void find_checkers() { checkers_ = attackers(~side(), king(side()), occupied()); }

  Bitboard by_type_[6] = {};
  Bitboard by_side_[2] = {};
  Bitboard checkers_ = 0;
  uint64_t piece_key_ = 0;
  uint64_t structure_keys_ = 0;
  Rights rights_;
  uint32_t move_number_ = 1;
  uint8_t board_[64];
};

}  // namespace foxhound::chess
