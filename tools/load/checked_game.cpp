#include "tools/load/checked_game.hpp"

#include <utility>

#include "engine/core/text.hpp"

namespace foxhound::load {

CheckedGame::CheckedGame(const Rules& rules, const Opening& opening) : record_(rules) {
  for (const Move move : opening.moves) play(move);
}

void CheckedGame::play(Move move) {
  command_.append(" ") += record_.rules().format_move(record_.state(), move, {});
  record_.play(move);
  ++plies_;
}

bool CheckedGame::take_answer(std::string_view line) {
  const Rules& rules = record_.rules();
  std::string_view words = line;
  if (take_word(words) == "bestmove") {
    const Move move = rules.parse_move(record_.state(), take_word(words));
    if (move != std::exchange(announced_, Move::kNone))
      throw InputError(in_quotes(line) + " does not follow a line that starts with its move");
    play(move);
    return true;
  }
  const size_t start = line.find(" pv ");
  if (!line.starts_with("info depth") || start == std::string_view::npos) {
    if (line.starts_with("info string") && !line.starts_with("info string refused")) return false;
    throw InputError("the server said " + in_quotes(line));
  }
  announced_ = Move::kNone;
  PackedState state = record_.state();
  for (const std::string_view word : split_words(line.substr(start + 4))) {
    const Move move = rules.parse_move(state, word);
    if (announced_ == Move::kNone) announced_ = move;
    rules.play(state, move);
  }
  return false;
}

bool CheckedGame::take_drawing(std::string_view line) const {
  if (line.starts_with("bestmove")) throw InputError("a bestmove came with no go");
  if (!line.starts_with("Fen:")) return false;
  if (trim(line.substr(4)) != record_.rules().format_position(record_.state()))
    throw InputError("the server has another position: " + in_quotes(line));
  return true;
}

}  // namespace foxhound::load
