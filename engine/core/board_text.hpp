// Boards as text: the FEN-style field and the diagram of 8×8 squares, and rows of cells.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "engine/core/diagonal_steps.hpp"
#include "engine/core/rules.hpp"
#include "engine/core/text.hpp"

namespace foxhound {

// A letter for each square, by square index.
using BoardLetters = std::array<char, 64>;
inline constexpr char kEmptyLetter = '.';

// Reads "rnbqkbnr/pppppppp/8/...". Throws InputError.
BoardLetters parse_board_field(std::string_view field, std::string_view piece_letters);

Bitboard squares_with(const BoardLetters& letters, char letter);

std::string format_board_field(const BoardLetters& board);
std::string draw_board(const BoardLetters& board);

// The part of a Notation that games of diagonal steps share. It must have `letters_of`.
template <Game G>
struct DiagonalNotation {
  static std::string draw(const G& position) {
    return draw_board(Notation<G>::letters_of(position));
  }

  static Move parse_move(const G& position, std::string_view text) {
    const auto from = parse_square(text.substr(0, 2));
    const auto to = from ? parse_square(text.substr(2)) : std::nullopt;
    if (!from || !to) throw InputError(in_quotes(text) + " is not a move such as e1d2");
    return legal_or_refused(position, diagonal::make_move(*from, *to), text);
  }

  static std::string format_move(const G& /*position*/, Move move, MoveStyle /*style*/) {
    return square_name(diagonal::from_of(move)) + square_name(diagonal::to_of(move));
  }
};

// A letter for each cell, X, O or -, and then the side to move.
struct CellText {
  static constexpr char kEmpty = '-';

  std::string cells;
  Side side;

  static constexpr char letter_of(Side side) { return side == Side::kFirst ? 'X' : 'O'; }

  // Takes either case, and a dot for an empty cell. Text after a semicolon is ignored. Throws
  // InputError.
  static CellText parse(std::string_view text, size_t cell_count);

  template <class Bits>
  static CellText of(Bits first, Bits second, size_t cell_count, Side side) {
    CellText text{std::string(cell_count, kEmpty), side};
    for (size_t cell = 0; cell < cell_count; ++cell) {
      if ((first >> cell & 1) != 0) text.cells[cell] = letter_of(Side::kFirst);
      if ((second >> cell & 1) != 0) text.cells[cell] = letter_of(Side::kSecond);
    }
    return text;
  }

  template <class Bits>
  Bits cells_of(Side owner) const {
    Bits bits = 0;
    for (size_t cell = 0; cell < cells.size(); ++cell)
      bits |= Bits{cells[cell] == letter_of(owner)} << cell;
    return bits;
  }

  std::string format() const { return cells + ' ' + letter_of(side); }
};

}  // namespace foxhound
