// Positions as a FEN-style board of F and h with the side to move, and coordinate moves.
#pragma once

#include "engine/core/board_text.hpp"
#include "engine/games/fox_and_hounds/position.hpp"

namespace foxhound {

template <>
struct Notation<fox_and_hounds::Position> : DiagonalNotation<fox_and_hounds::Position> {
  using Position = fox_and_hounds::Position;

  static constexpr std::string_view kName = "fox-and-hounds";
  static constexpr std::string_view kStart = "1h1h1h1h/8/8/8/8/8/8/4F3 f";

  // Text after a semicolon is ignored.
  static Position parse_position(std::string_view text, Warnings& /*warnings*/) {
    text = text.substr(0, text.find(';'));
    const BoardLetters letters = parse_board_field(take_word(text), "Fh");
    const Bitboard foxes = squares_with(letters, 'F');
    const Bitboard hounds = squares_with(letters, 'h');
    if (count_bits(foxes) != 1) {
      throw InputError("the board has " + std::to_string(count_bits(foxes)) + " foxes, not 1");
    }
    if (const Bitboard stray = (foxes | hounds) & ~kDarkSquares; stray != 0) {
      throw InputError("a piece stands on the light square " + square_name(first_square(stray)));
    }
    return {first_square(foxes), hounds, parse_side(text, "f", "h")};
  }

  static std::string format_position(const Position& position) {
    return format_board_field(letters_of(position)) +
           (position.side() == fox_and_hounds::kFox ? " f" : " h");
  }

  static BoardLetters letters_of(const Position& position) {
    BoardLetters letters;
    for (int square = 0; square < 64; ++square) {
      letters[square] = contains(position.hounds(), Square(square)) ? 'h' : kEmptyLetter;
    }
    letters[index(position.fox())] = 'F';
    return letters;
  }
};

}  // namespace foxhound
