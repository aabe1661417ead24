// Positions as the cells x + n·y + n²·z with the side to move, and moves such as b23 for x, y and
// z.
#pragma once

#include "engine/core/board_text.hpp"
#include "engine/core/rules.hpp"
#include "engine/core/text.hpp"
#include "engine/games/cube/position.hpp"

namespace foxhound {

inline constexpr std::string_view kLargestEmptyCube =
    "---------------------------------------------------------------------------"
    "-------------------------------------------------- X";

template <int kSize>
struct Notation<cube::Position<kSize>> {
  using Position = cube::Position<kSize>;

  static constexpr std::string_view kName = kSize == 3 ? "cube3" : kSize == 4 ? "cube4" : "cube5";
  static constexpr std::string_view kStart = kLargestEmptyCube.substr(125 - Position::kCellCount);

  static Position parse_position(std::string_view text, Warnings& /*warnings*/) {
    using Cells = typename Position::Cells;
    const CellText board = CellText::parse(text, Position::kCellCount);
    const auto ours = board.cells_of<Cells>(board.side);
    const auto theirs = board.cells_of<Cells>(~board.side);
    if (cube::Lines<kSize>::has_line(ours) && cube::Lines<kSize>::has_line(theirs))
      throw InputError("both sides have a line");
    return {ours, theirs, board.side};
  }

  static std::string format_position(const Position& position) {
    const bool is_first = position.side() == Side::kFirst;
    return CellText::of(is_first ? position.ours() : position.theirs(),
                        is_first ? position.theirs() : position.ours(), Position::kCellCount,
                        position.side())
        .format();
  }

  // The layers stand side by side, from z = 1.
  static std::string draw(const Position& position) {
    const std::string cells = format_position(position);
    std::string diagram;
    for (int y = kSize - 1; y >= -1; --y) {
      diagram += y < 0 ? ' ' : static_cast<char>('1' + y);
      for (int z = 0; z < kSize; ++z) {
        diagram += ' ';
        for (int x = 0; x < kSize; ++x)
          diagram += {' ', y < 0 ? static_cast<char>('a' + x) : cells[x + kSize * (y + kSize * z)]};
      }
      diagram += '\n';
    }
    return diagram;
  }

  static Move parse_move(const Position& position, std::string_view text) {
    for (int cell = 0; cell < Position::kCellCount; ++cell) {
      const Move move = cube::make_move(cell);
      if (equals_ignoring_case(text, format_move(position, move, {})))
        return legal_or_refused(position, move, text);
    }
    throw InputError(in_quotes(text) + " is not a cell of this cube, such as b23");
  }

  static std::string format_move(const Position& /*position*/, Move move, MoveStyle /*style*/) {
    const int cell = cube::cell_of(move);
    return {static_cast<char>('a' + cell % kSize), static_cast<char>('1' + cell / kSize % kSize),
            static_cast<char>('1' + cell / (kSize * kSize))};
  }
};

}  // namespace foxhound
