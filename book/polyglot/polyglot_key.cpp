#include "book/polyglot/polyglot_key.hpp"

#include "book/polyglot/polyglot_numbers.hpp"

namespace foxhound::polyglot {
namespace {

constexpr int kCastlingNumbers = 768;
constexpr int kEnPassantNumbers = 772;
constexpr int kWhiteToMoveNumber = 780;

uint64_t en_passant_key(Square square) { return kNumbers[kEnPassantNumbers + file_of(square)]; }

uint64_t castling_key(const chess::Position& position, Side side) {
  uint64_t key = 0;
  for (Bitboard rooks = position.rights().castling_rooks(side); rooks != 0;) {
    const bool is_short = take_first_square(rooks) > position.king(side);
    key ^= kNumbers[kCastlingNumbers + 2 * index(side) + (is_short ? 0 : 1)];
  }
  return key;
}

// The opponent's pawns that stand where a double step ends, beside a pawn of the side to move.
Bitboard passing_pawns(const chess::Position& position) {
  const Side us = position.side();
  return position.pieces(~us, chess::kPawn) & chess::relative_rank_set(3, ~us) &
         beside(position.pieces(us, chess::kPawn));
}

}  // namespace

uint64_t key_of(const chess::Position& position, Move last_move) {
  using namespace chess;
  uint64_t key = castling_key(position, kWhite) ^ castling_key(position, kBlack);
  if (position.side() == kWhite) key ^= kNumbers[kWhiteToMoveNumber];
  for (Bitboard men = position.occupied(); men != 0;) {
    const Square square = take_first_square(men);
    // The format puts the black piece of each type first.
    key ^= kNumbers[(index(position.piece_on(square)) ^ 1) * 64 + index(square)];
  }
  if (position.rights().has_en_passant()) {
    return key ^ en_passant_key(position.rights().en_passant());
  }
  const Square to = to_of(last_move);
  const bool has_passed =
      (index(from_of(last_move)) ^ index(to)) == 16 && contains(passing_pawns(position), to);
  return has_passed ? key ^ en_passant_key(to) : key;
}

std::vector<uint64_t> possible_keys(const chess::Position& position) {
  std::vector<uint64_t> keys{key_of(position, Move::kNone)};
  if (position.rights().has_en_passant()) return keys;
  for (Bitboard pawns = passing_pawns(position); pawns != 0;) {
    const Square target = chess::en_passant_victim(take_first_square(pawns));
    if (position.en_passant_capturers(target) == 0)
      keys.push_back(keys.front() ^ en_passant_key(target));
  }
  return keys;
}

}  // namespace foxhound::polyglot
