// Positions as a FEN-style board of W and b, the side to move and any plies played; coordinate
// moves.
#pragma once

#include "engine/core/board_text.hpp"
#include "engine/games/synthetic/position.hpp"

namespace foxhound {

template <>
struct Notation<synthetic::Position> : DiagonalNotation<synthetic::Position> {
  using Position = synthetic::Position;

  static constexpr std::string_view kName = "synthetic";
  static constexpr std::string_view kStart = "1b1b4/8/8/8/8/8/8/4W1W1 w";

  static Position parse_position(std::string_view text, Warnings& /*warnings*/) {
    text = text.substr(0, text.find(';'));
    const BoardLetters letters = parse_board_field(take_word(text), "Wb");
    const Side side = parse_side(take_word(text), "w", "b");
    const int64_t plies = trim(text).empty() ? 0 : parse_integer(trim(text)).value_or(-1);
    if (plies < 0 || plies > Position::kLastPly)
      throw InputError("the plies played, " + in_quotes(trim(text)) + ", are not from 0 to 200");
    return {squares_with(letters, "Wb"[index(side)]), squares_with(letters, "Wb"[index(~side)]),
            side, static_cast<int>(plies)};
  }

  static std::string format_position(const Position& position) {
    return format_board_field(letters_of(position)) +
           (position.side() == Side::kFirst ? " w" : " b") +
           (position.plies() == 0 ? "" : " " + std::to_string(position.plies()));
  }

  static BoardLetters letters_of(const Position& position) {
    const std::string_view names = position.side() == Side::kFirst ? "Wb" : "bW";
    BoardLetters letters;
    letters.fill(kEmptyLetter);
    for (int square = 0; square < 64; ++square) {
      if (contains(position.ours(), Square(square))) letters[square] = names[0];
      if (contains(position.theirs(), Square(square))) letters[square] = names[1];
    }
    return letters;
  }
};

}  // namespace foxhound
