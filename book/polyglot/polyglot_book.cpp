#include "book/polyglot/polyglot_book.hpp"

#include <algorithm>

#include "book/polyglot/polyglot_numbers.hpp"
#include "engine/core/text.hpp"
#include "engine/games/chess/notation.hpp"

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

// Some programs keep a description in entries with key zero.
constexpr size_t kMostHeaderEntries = 65'536;

uint64_t big_endian(std::string_view bytes) {
  uint64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

void append_big_endian(std::string& bytes, uint64_t value, int size) {
  for (int byte = size - 1; byte >= 0; --byte) bytes += static_cast<char>(value >> 8 * byte);
}

bool is_text_byte(char byte) {
  return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\r' || byte == '\t';
}

// Move::kNone if it is illegal. Castling should be the king taking its rook, but some books differ.
Move decode_move(const chess::Position& position, uint16_t bits) {
  constexpr std::string_view kPromotions[] = {"", "n", "b", "r", "q"};
  const size_t promotion = bits >> 12;
  if (promotion >= std::size(kPromotions)) return Move::kNone;
  std::string text = square_name(Square(bits >> 6 & 63)) + square_name(Square(bits & 63));
  try {
    return Notation<chess::Position>::parse_move(position, text.append(kPromotions[promotion]));
  } catch (const InputError&) {
    return Move::kNone;
  }
}

void add_weight(std::vector<BookMove>& moves, Move move, uint64_t weight) {
  const auto known = std::ranges::find(moves, move, &BookMove::move);
  if (known == moves.end()) {
    moves.push_back({move, weight});
  } else {
    known->weight += weight;
  }
}

[[noreturn]] void refuse_book(const std::string& name, const std::string& reason) {
  throw InputError(name + " is not a usable Polyglot book: " + reason);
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

uint16_t encode_move(Move move) {
  const int promotion =
      chess::is_promotion(move) ? static_cast<int>(chess::promoted_type(move)) : 0;
  return static_cast<uint16_t>(promotion << 12 | index(chess::from_of(move)) << 6 |
                               index(chess::to_of(move)));
}

void append_entry(std::string& bytes, const Entry& entry) {
  append_big_endian(bytes, entry.key, 8);
  append_big_endian(bytes, entry.move, 2);
  append_big_endian(bytes, entry.weight, 2);
  append_big_endian(bytes, 0, 4);  // For learning, which few programs do.
}

Book::Book(ByteStream& stream, Warnings& warnings) {
  std::string pending;
  for (std::string_view chunk = stream.read(); !chunk.empty(); chunk = stream.read()) {
    std::string_view rest = pending.append(chunk);
    for (; rest.size() >= Entry::kBytes; rest.remove_prefix(Entry::kBytes)) {
      add(rest.substr(0, Entry::kBytes), stream.name());
    }
    pending.erase(0, pending.size() - rest.size());
  }
  if (entries_.empty()) refuse_book(stream.name(), "it holds no entry");
  if (!pending.empty())
    warnings.push_back(stream.name() + " ends in part of an entry, which is ignored");
}

Book Book::open(const std::string& path, Warnings& warnings) {
  std::unique_ptr<ByteStream> stream = open_file(path);
  // By name, since a first key may begin as a compressed file does.
  if (path == "-" || path.ends_with(".gz") || path.ends_with(".bz2") || path.ends_with(".zst")) {
    stream = decompressed(std::move(stream));
  }
  return {*stream, warnings};
}

void Book::add(std::string_view bytes, const std::string& name) {
  if (++entries_read_ == 1 && std::ranges::all_of(bytes, is_text_byte))
    refuse_book(name, "it is text");
  if (entries_read_ > (kLargestGib << 30) / Entry::kBytes) {
    refuse_book(name, "it is larger than " + std::to_string(kLargestGib) + " GiB");
  }
  const Entry entry{big_endian(bytes.substr(0, 8)),
                    static_cast<uint16_t>(big_endian(bytes.substr(8, 2))),
                    static_cast<uint16_t>(big_endian(bytes.substr(10, 2)))};
  if (!entries_.empty() && entry.key < entries_.back().key) {
    refuse_book(name, "entry " + std::to_string(entries_read_) + " is out of order");
  }
  if (entry.key != 0) {
    entries_.push_back(entry);
  } else if (entries_read_ > kMostHeaderEntries) {
    refuse_book(name, "its keys are zero");
  }
}

std::vector<BookMove> Book::moves(const GameRecord& game) const {
  std::vector<BookMove> found;
  if (game.rules().name() != Notation<chess::Position>::kName) return found;
  const auto position = game.state().as<chess::Position>();
  for (const uint64_t key : possible_keys(position)) {
    auto entry = std::ranges::lower_bound(entries_, key, {}, &Entry::key);
    for (; entry != entries_.end() && entry->key == key; ++entry) {
      const Move move = decode_move(position, entry->move);
      if (move != Move::kNone) add_weight(found, move, entry->weight);
    }
  }
  std::ranges::stable_sort(found, std::greater{}, &BookMove::weight);
  return found;
}

}  // namespace foxhound::polyglot
