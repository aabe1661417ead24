#include "engine/core/board_text.hpp"

#include <algorithm>

#include "engine/core/input_error.hpp"
#include "engine/core/square.hpp"
#include "engine/core/text.hpp"

namespace foxhound {
namespace {

void parse_rank(std::string_view text, int rank, std::string_view piece_letters,
                BoardLetters& board) {
  size_t file = 0;
  for (const char& letter : text) {
    if (letter >= '1' && letter <= '8') {
      file += letter - '0';
    } else if (piece_letters.find(letter) == std::string_view::npos) {
      throw InputError("unknown piece " + in_quotes({&letter, 1}) + " on rank " +
                       std::to_string(rank + 1));
    } else {
      if (file < 8) board[index(square_at(static_cast<int>(file), rank))] = letter;
      ++file;
    }
  }
  if (file != 8) {
    throw InputError("rank " + std::to_string(rank + 1) + " has " + std::to_string(file) +
                     " squares, not 8");
  }
}

}  // namespace

BoardLetters parse_board_field(std::string_view field, std::string_view piece_letters) {
  if (field.empty()) throw InputError("the position is empty");
  const auto ranks = std::count(field.begin(), field.end(), '/') + 1;
  if (ranks != 8) {
    throw InputError("the board " + in_quotes(field) + " has " + std::to_string(ranks) +
                     (ranks == 1 ? " rank, not 8" : " ranks, not 8"));
  }
  BoardLetters board;
  board.fill(kEmptyLetter);
  for (int rank = 7; rank >= 0; --rank) {
    const size_t length = std::min(field.find('/'), field.size());
    parse_rank(field.substr(0, length), rank, piece_letters, board);
    field.remove_prefix(std::min(length + 1, field.size()));
  }
  return board;
}

Bitboard squares_with(const BoardLetters& letters, char letter) {
  Bitboard squares = 0;
  for (int square = 0; square < 64; ++square) {
    if (letters[square] == letter) squares |= bit(Square(square));
  }
  return squares;
}

std::string format_board_field(const BoardLetters& board) {
  std::string field;
  field.reserve(96);
  for (int rank = 7; rank >= 0; --rank) {
    for (int file = 0; file < 8; ++file) {
      const char letter = board[index(square_at(file, rank))];
      if (letter != kEmptyLetter) {
        field += letter;
      } else if (file > 0 && board[index(square_at(file - 1, rank))] == kEmptyLetter) {
        ++field.back();
      } else {
        field += '1';
      }
    }
    if (rank > 0) field += '/';
  }
  return field;
}

std::string draw_board(const BoardLetters& board) {
  std::string diagram;
  for (int rank = 7; rank >= 0; --rank) {
    diagram += std::to_string(rank + 1) + " ";
    for (int file = 0; file < 8; ++file) diagram += {' ', board[index(square_at(file, rank))]};
    diagram += '\n';
  }
  return diagram + "   a b c d e f g h\n";
}

CellText CellText::parse(std::string_view text, size_t cell_count) {
  text = text.substr(0, text.find(';'));
  CellText parsed{};
  for (const char& letter : take_word(text)) {
    const size_t kind = std::string_view("xo-.").find(to_lower(letter));
    if (kind == std::string_view::npos)
      throw InputError("a cell holds " + in_quotes({&letter, 1}) + ", not X, O or -");
    parsed.cells += "XO--"[kind];
  }
  if (parsed.cells.size() != cell_count) {
    throw InputError("the board has " + std::to_string(parsed.cells.size()) + " cells, not " +
                     std::to_string(cell_count));
  }
  parsed.side = parse_side(text, "X", "O");
  return parsed;
}

}  // namespace foxhound
