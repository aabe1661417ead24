#include "engine/core/game_record.hpp"

#include <algorithm>

namespace foxhound {

void GameRecord::play(Move move) {
  PackedState next = state_;
  rules_->play(next, move);
  jump_to(next);
}

void GameRecord::jump_to(const PackedState& state) {
  // Play may go on past an unclaimed draw; these bound the cost of an endless game.
  constexpr size_t kLongestMemory = 300;
  constexpr size_t kMostBoards = 2000;
  const auto remember = [](std::vector<uint64_t>& keys, uint64_t key, size_t most) {
    if (keys.size() == most) keys.erase(keys.begin());
    keys.push_back(key);
  };
  remember(earlier_keys_, rules_->key(state_), kLongestMemory);
  if (const auto board = rules_->board_key(state_)) remember(earlier_boards_, *board, kMostBoards);
  state_ = state;
  if (rules_->reversible_plies(state_) == 0) earlier_keys_.clear();
}

DrawingKeys GameRecord::boards_in_reach() const {
  DrawingKeys boards;
  for (const Move move : rules_->legal_moves(state_)) {
    PackedState next = state_;
    rules_->play(next, move);
    const uint64_t board = rules_->board_key(next).value_or(0);
    if (!boards.is_full() && std::ranges::count(earlier_boards_, board) > 0)
      boards.add(short_key(board));
  }
  return boards;
}

bool GameRecord::is_drawn() const {
  return rules_->is_drawn_by_rule(state_) ||
         std::count(earlier_keys_.begin(), earlier_keys_.end(), rules_->key(state_)) >= 2;
}

std::optional<Outcome> GameRecord::outcome() const {
  if (!rules_->has_moves(state_)) return rules_->outcome_without_moves(state_);
  if (is_drawn()) return Outcome::kDraw;
  return std::nullopt;
}

bool GameRecord::has_repeated() const {
  return drawing_keys().count > 0 || std::ranges::count(earlier_keys_, rules_->key(state_)) > 0;
}

DrawingKeys GameRecord::drawing_keys() const {
  if (!earlier_boards_.empty()) return boards_in_reach();
  DrawingKeys drawing;
  for (auto key = earlier_keys_.rbegin(); key != earlier_keys_.rend(); ++key) {
    if (drawing.is_full()) break;
    const bool seen_twice = std::find(key + 1, earlier_keys_.rend(), *key) != earlier_keys_.rend();
    if (seen_twice && !drawing.contains(short_key(*key))) drawing.add(short_key(*key));
  }
  std::reverse(drawing.keys, drawing.keys + drawing.count);
  return drawing;
}

std::vector<Move> GameRecord::playable_part(std::span<const Move> line) const {
  std::vector<Move> playable;
  playable.reserve(line.size());
  GameRecord game = *this;
  for (const Move move : line) {
    if (!rules_->is_legal(game.state_, move)) break;
    playable.push_back(move);
    game.play(move);
    if (game.is_drawn()) break;
  }
  return playable;
}

std::vector<std::string> GameRecord::format_line(std::span<const Move> line,
                                                 MoveStyle style) const {
  std::vector<std::string> texts;
  texts.reserve(line.size());
  PackedState state = state_;
  for (const Move move : line) {
    texts.push_back(rules_->format_move(state, move, style));
    rules_->play(state, move);
  }
  return texts;
}

}  // namespace foxhound
