// Listing and making moves with Isa::kVbmi2. It has few loops over men or targets, as those
// mispredict, and leaves the rare kinds of move to Position.
#pragma once

#include <cstddef>
#include <initializer_list>

#include "engine/games/chess/chess.hpp"
#include "engine/games/chess/wide_geometry.hpp"

namespace foxhound::chess::wide {

// Of one position, which every call is given.
class Moves {
 public:
  // Finds its threats and pins.
  FH_TARGET_VBMI2 void prepare(const Position& position) {
    const Side us = position.side();
    const Bitboard ours = position.pieces(us);
    const Bitboard king = position.pieces(us, kKing);
    const Bitboard empty = ~position.occupied() | king;
    const __m512i theirs = each(position.pieces(~us));
    const __m512i by_sliders = stepped(kSlides, slid(sliders(position) & theirs, empty));
    const __m512i from_king = stepped(kSlides, slid(each(king), empty));
    const __m512i pins = from_king & opposite(by_sliders) & each(ours);
    const __m512i attacked = by_sliders | stepped(kLeaps, each(position.pieces(kKnight)) & theirs);

    const __m512i pairs =
        _mm512_unpacklo_epi64(attacked, pins) | _mm512_unpackhi_epi64(attacked, pins);
    const __m256i half = _mm512_castsi512_si256(pairs) | _mm512_extracti64x4_epi64(pairs, 1);
    const __m128i both = _mm256_castsi256_si128(half) | _mm256_extracti128_si256(half, 1);
    threats_ = both[0] | advance(beside(position.pieces(~us, kPawn)), ~us) |
               reach(kKing, position.king(~us));
    pinned_ = both[1];
    _mm512_storeu_si512(movers_, each(ours & ~pinned_) | pins | opposite(pins));
  }

  Bitboard threats() const { return threats_; }
  bool is_legal(const Position& position, Move move) const {
    return generator(position).is_legal(move);
  }

  // Returns their number. It writes up to 16 words past them.
  int list(const Position& position, MoveSet set, uint32_t* moves) const {
    const Side us = position.side();
    int count = 0;
    const Writer writer{moves, count};
    if (set == MoveSet::kQuiet) {
      generator(position).generate<MoveSet::kQuiet>(writer);
    } else if (rarely(position.rights().has_en_passant() ||
                      (position.pieces(us, kPawn) & relative_rank_set(6, us)) != 0)) {
      generator(position).generate<MoveSet::kNoisy>(writer);
    } else {
      count = list_captures(position, moves);
    }
    return count;
  }

  // Also takes Move::kNull, when not in check.
  FH_TARGET_VBMI2 static void play(const Position& before, Move move, Position& after) {
    if (rarely(kind_of(move) != MoveKind::kNormal)) {
      after = before;
      after.play(move);
      return;
    }
    const Square from = from_of(move);
    const Square to = to_of(move);
    const Side us = before.side();
    const Piece mover = before.piece_on(from);
    const Piece victim = before.piece_on(to);
    uint64_t piece_key = before.piece_key_;
    uint64_t structure_keys = before.structure_keys_;
    for (const int changed :
         {placement(mover, from), placement(mover, to), placement(victim, to)}) {
      piece_key ^= geometry().placements[changed].key;
      structure_keys ^= geometry().structure_keys[changed];
    }
    Rights rights = before.rights_;
    rights.update_castling(move, type_of(mover) == kKing);
    rights.pass_turn(victim != Piece::kNone || type_of(mover) == kPawn);

    // The six types and the two sides.
    static_assert(offsetof(Position, by_type_) == 0 && offsetof(Position, by_side_) == 48);
    __m512i sets = _mm512_loadu_si512(&before) & ~each(bit(to));
    const __mmask8 holders = _mm512_test_epi64_mask(sets, each(bit(from)));
    sets = _mm512_mask_xor_epi64(sets, holders, sets, each(bit(from) | bit(to)));
    __m512i board = _mm512_loadu_si512(before.board_);
    board = _mm512_mask_set1_epi8(board, bit(from), index(Piece::kNone));
    board = _mm512_mask_set1_epi8(board, bit(to), static_cast<char>(mover));

    const Square king = before.king(~us);
    const __m512i types = _mm512_mask_mov_epi64(each(kRook), kDiagonal, each(kBishop));
    const __m512i sliding =
        _mm512_permutexvar_epi64(types, sets) | _mm512_permutexvar_epi64(each(kQueen), sets);
    const __m512i nearest = nearest_men(king, (before.occupied() ^ bit(from)) | bit(to));
    const Bitboard by_step =
        type_of(mover) <= kKnight ? reach(Piece(index(mover) ^ 1), king) & bit(to) : 0;
    after.checkers_ =
        (_mm512_reduce_or_epi64(nearest & sliding) & (before.pieces(us) | bit(to))) | by_step;

    after.move_number_ = before.move_number_ + index(us);
    _mm512_storeu_si512(&after, sets);
    _mm512_storeu_si512(after.board_, board);
    after.piece_key_ = piece_key;
    after.structure_keys_ = structure_keys;
    after.rights_ = rights;
    if (rarely((index(from) ^ index(to)) == 16 && type_of(mover) == kPawn))
      after.offer_en_passant(en_passant_victim(to));
  }

  // As ListBoard::find_slots.
  FH_TARGET_VBMI2 static void find_slots(const Position& position, const uint32_t* moves, int count,
                                         const Position::CheckSquares& checks, int* slots,
                                         int* gives_check) {
    const __m512i one = _mm512_set1_epi32(1);
    const __m512i codes = _mm512_loadu_si512(moves);
    const __mmask64 low_bytes = _bzhi_u64(0x1111111111111111, 4 * count);
    const __m512i movers = _mm512_maskz_permutexvar_epi8(low_bytes, _mm512_srli_epi32(codes, 6),
                                                         _mm512_loadu_si512(position.board_));
    _mm512_storeu_si512(slots, _mm512_slli_epi32(movers, 6) | (codes & _mm512_set1_epi32(63)));
    // Of the checking squares of the mover's type, the half that has its target.
    const __m512i halves = (movers & ~one) | (_mm512_srli_epi32(codes, 5) & one);
    const __m512i squares =
        _mm512_permutexvar_epi32(halves, _mm512_maskz_loadu_epi64(0x3F, checks.by_type));
    _mm512_storeu_si512(gives_check, _mm512_rorv_epi32(squares, codes) & one);
  }

 private:
  struct Writer {
    uint32_t* moves;
    int& count;

    void operator()(Move move) const { moves[count++] = code(move); }

    // There are at most 16 targets, and a move's code is linear in its target.
    template <class MoveTo>
    FH_TARGET_VBMI2 void add_each(Bitboard targets, MoveTo move_to) const {
      const int slope = code(move_to(Square(33))) - code(move_to(Square(32)));
      const int base = code(move_to(Square(32))) - 32 * slope;
      const auto squares = reinterpret_cast<__v16si>(squares_of(targets));
      _mm512_storeu_si512(moves + count, reinterpret_cast<__m512i>(squares * slope + base));
      count += count_bits(targets);
    }
  };

  MoveGenerator generator(const Position& position) const { return {position, pinned_, threats_}; }

  FH_TARGET_VBMI2 static __m512i sliders(const Position& position) {
    return _mm512_mask_set1_epi64(each(position.pieces(kRook)), kDiagonal,
                                  position.pieces(kBishop)) |
           each(position.pieces(kQueen));
  }

  // Each round takes one capture from every direction.
  FH_TARGET_VBMI2 int list_captures(const Position& position, uint32_t* moves) const {
    const Side us = position.side();
    const Bitboard theirs = position.pieces(~us);
    const __m512i movers = load(movers_);
    const __m512i pawns =
        _mm512_maskz_set1_epi64((kDiagonal & kUpward) << 4 * index(us), position.pieces(kPawn));
    const __m512i reached =
        slid(sliders(position) & movers, ~position.occupied()) | (pawns & movers);
    const __m512i wanted = each(theirs & generator(position).evasions());
    __m512i slides =
        (stepped(kSlides, reached) & wanted) |
        (stepped(kSlides, each(position.pieces(us, kKing))) & each(theirs & ~threats_));
    __m512i leaps = stepped(kLeaps, each(position.pieces(us, kKnight) & ~pinned_)) & wanted;
    int count = 0;
    do {
      const __m512i slide_to = take_last_squares(slides);
      const __m512i leap_to = take_last_squares(leaps);
      const __m512i slide = origins(slide_to, position.occupied()) << 6 | slide_to;
      const __m512i leap = ((leap_to - load(kLeaps.turns)) & 63) << 6 | leap_to;
      const __m512i codes = _mm512_mask_mov_epi32(slide, 0xAAAA, _mm512_slli_epi64(leap, 32));
      // A lane without a move is all ones. It is tested in halves, as GCC 12 can leave junk above a
      // mask of 16 bits.
      const uint32_t found = _mm512_cmpge_epi16_mask(codes, each(0));
      _mm512_storeu_si512(moves + count, _mm512_maskz_compress_epi16(found, codes));
      count += count_bits(found) / 2;
    } while (_mm512_test_epi64_mask(slides | leaps, slides | leaps) != 0);
    return count;
  }

  alignas(64) Bitboard movers_[8];  // Our men that no pin keeps from each direction.
  Bitboard threats_;
  Bitboard pinned_;
};

}  // namespace foxhound::chess::wide
