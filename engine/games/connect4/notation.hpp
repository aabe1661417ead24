// Positions as the columns played, such as 4453, and moves as a column from 1 to 7.
#pragma once

#include "engine/core/rules.hpp"
#include "engine/core/text.hpp"
#include "engine/games/connect4/position.hpp"

namespace foxhound {

template <>
struct Notation<connect4::Position> {
  using Position = connect4::Position;

  static constexpr std::string_view kName = "connect4";
  static constexpr std::string_view kStart{};

  static Position parse_position(std::string_view text, Warnings& /*warnings*/) {
    Position position;
    for (const char& column : trim(text.substr(0, text.find(';'))))
      position.play(parse_move(position, {&column, 1}));
    return position;
  }

  static std::string format_position(const Position& position) {
    std::string text;
    for (int ply = 0; ply < position.plies(); ++ply)
      text += static_cast<char>('1' + position.column_played(ply));
    return text;
  }

  static std::string draw(const Position& position) {
    const connect4::Cells first =
        position.side() == Side::kFirst ? position.ours() : position.theirs();
    std::string diagram;
    for (int row = connect4::kRows - 1; row >= 0; --row) {
      for (int column = 0; column < connect4::kColumns; ++column) {
        const int cell = column * connect4::kColumnBits + row;
        diagram += {' ', ".OX"[(position.occupied() >> cell & 1) + (first >> cell & 1)]};
      }
      diagram += '\n';
    }
    return diagram + " 1 2 3 4 5 6 7\n";
  }

  static Move parse_move(const Position& position, std::string_view text) {
    if (text.size() != 1 || text[0] < '1' || text[0] > '7')
      throw InputError(in_quotes(text) + " is not a column from 1 to 7");
    return legal_or_refused(position, connect4::make_move(text[0] - '1'), text);
  }

  static std::string format_move(const Position& /*position*/, Move move, MoveStyle /*style*/) {
    return std::to_string(connect4::column_of(move) + 1);
  }
};

}  // namespace foxhound
