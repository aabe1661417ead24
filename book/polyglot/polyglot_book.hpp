// Opening books in the Polyglot format: 16-byte big-endian entries, sorted by key.
#pragma once

#include <string>
#include <vector>

#include "book/io/byte_stream.hpp"
#include "engine/core/game_record.hpp"
#include "engine/games/chess/chess.hpp"

namespace foxhound::polyglot {

// `last_move` led to the position, or is Move::kNone. The format counts an en passant square even
// where the capture is illegal, and a Position forgets such a square.
uint64_t key_of(const chess::Position& position, Move last_move);

// The key for each move that may have led to the position. Nearly always there is one.
std::vector<uint64_t> possible_keys(const chess::Position& position);

struct Entry {
  static constexpr size_t kBytes = 16;

  uint64_t key = 0;
  uint16_t move = 0;
  uint16_t weight = 0;
};

uint16_t encode_move(Move move);
void append_entry(std::string& bytes, const Entry& entry);

struct BookMove {
  Move move = Move::kNone;
  uint64_t weight = 0;
};

// A whole book, in memory.
class Book {
 public:
  static constexpr size_t kLargestGib = 2;

  // Both throw InputError, naming the file, if it is unreadable or is no book.
  Book(ByteStream& stream, Warnings& warnings);
  // "-" is standard input. That, and a name that ends in .gz, .bz2 or .zst, may be compressed.
  static Book open(const std::string& path, Warnings& warnings);

  // The legal ones, heaviest first, each once. None in a game other than chess.
  std::vector<BookMove> moves(const GameRecord& game) const;

 private:
  void add(std::string_view bytes, const std::string& name);

  std::vector<Entry> entries_;
  size_t entries_read_ = 0;
};

}  // namespace foxhound::polyglot
