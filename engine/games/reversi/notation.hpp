// Positions as 64 cells from a1 to h8 with the side to move, or as a transcript such as f5d6c3, and
// moves such as d3 or pass.
#pragma once

#include "engine/core/rules.hpp"
#include "engine/games/reversi/position.hpp"

namespace foxhound {

namespace reversi {

// The moves that a line starts with, without any score after them. Empty if it starts with none.
std::string_view transcript_in(std::string_view line);

}  // namespace reversi

template <>
struct Notation<reversi::Position> {
  using Position = reversi::Position;

  static constexpr std::string_view kName = "reversi";
  static constexpr std::string_view kStart =
      "---------------------------OX------XO--------------------------- X";

  static Position parse_position(std::string_view text, Warnings& warnings);
  static std::string format_position(const Position& position);
  static std::string draw(const Position& position);

  static Move parse_move(const Position& position, std::string_view text);
  static std::string format_move(const Position& position, Move move, MoveStyle style);
};

}  // namespace foxhound
