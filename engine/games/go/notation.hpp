// Positions as the moves played, such as `D4 Q16 pass`, and points as GTP writes them.
#pragma once

#include <optional>

#include "engine/core/rules.hpp"
#include "engine/games/go/position.hpp"

namespace foxhound {

namespace go {

// A point of the board, or kPassPoint.
std::optional<int> parse_point(std::string_view text, int size);
std::string point_name(int point);

Move parse_legal_move(const Position& position, std::string_view text);
Position position_after(int size, std::string_view moves);

// Moves that lead to the position from an empty board. They need not be the ones played.
std::string moves_leading_to(const Position& position);
std::string diagram_of(const Position& position);
// By area, with every stone alive: "B+3.5", "W+2" or "0".
std::string score_text(const Position& position);

}  // namespace go

template <int kSize>
struct Notation<go::Sized<kSize>> {
  using Position = go::Sized<kSize>;

  static constexpr std::string_view kName = kSize == 9 ? "go9" : kSize == 13 ? "go13" : "go19";
  static constexpr std::string_view kStart{};

  static Position parse_position(std::string_view text, Warnings& /*warnings*/) {
    return {go::position_after(kSize, text)};
  }
  static std::string format_position(const Position& position) {
    return go::moves_leading_to(position);
  }
  static std::string draw(const Position& position) { return go::diagram_of(position); }

  static Move parse_move(const Position& position, std::string_view text) {
    return go::parse_legal_move(position, text);
  }
  static std::string format_move(const Position& /*position*/, Move move, MoveStyle /*style*/) {
    return go::point_name(go::point_of(move));
  }
};

}  // namespace foxhound
