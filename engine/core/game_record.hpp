#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/core/drawing_keys.hpp"
#include "engine/core/rules.hpp"

namespace foxhound {

// A game in progress: the position, and as much of its past as repetition needs.
class GameRecord {
 public:
  explicit GameRecord(const Rules& rules) : GameRecord(rules, rules.start()) {}
  GameRecord(const Rules& rules, const PackedState& state) : rules_(&rules), state_(state) {}

  const Rules& rules() const { return *rules_; }
  const PackedState& state() const { return state_; }

  // `move` is legal, or came from Rules::parse_move.
  void play(Move move);
  // Goes on from a position that no move need lead to.
  void jump_to(const PackedState& state);

  // For the side to move, once the game is over: no move, a draw by rule or a third occurrence.
  std::optional<Outcome> outcome() const;

  // Whether any position has occurred twice since the last move that cannot be undone.
  bool has_repeated() const;
  // In a game that avoids repeats, these are the earlier boards that one move could bring back.
  DrawingKeys drawing_keys() const;

  // The start of `line` that is legal, up to where the game ends. The first move stays even in a
  // drawn position, since nobody has claimed that draw.
  std::vector<Move> playable_part(std::span<const Move> line) const;

  // The text of each move of a legal line from this position.
  std::vector<std::string> format_line(std::span<const Move> line, MoveStyle style) const;

 private:
  bool is_drawn() const;
  DrawingKeys boards_in_reach() const;

  const Rules* rules_;
  PackedState state_;
  std::vector<uint64_t> earlier_keys_;  // Since the last irreversible move.
  std::vector<uint64_t> earlier_boards_;
};

}  // namespace foxhound
