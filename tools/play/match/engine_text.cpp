#include "tools/play/match/engine_text.hpp"

#include <algorithm>

#include "engine/core/text.hpp"

namespace foxhound {
namespace {

Score mate_score(int64_t moves) {
  const auto distance = static_cast<int>(std::clamp<int64_t>(moves, -kMaxPly, kMaxPly));
  return distance > 0 ? win_in(2 * distance - 1) : loss_in(-2 * distance);
}

Score centipawn_score(int64_t value) {
  constexpr int64_t kLargest = points(Score::kMaxEvaluation);
  return Score(std::clamp(value, -kLargest, kLargest));
}

}  // namespace

std::string position_command(const Rules& rules, const PlayedGame& game) {
  PackedState state = game.opening.start;
  const std::string start = rules.format_position(state);
  std::string command =
      start == rules.format_position(rules.start()) ? "position startpos" : "position fen " + start;
  if (!game.opening.moves.empty() || !game.plies.empty()) command += " moves";
  const auto add = [&](Move move) {
    command.append(" ").append(rules.format_move(state, move, {game.opening.chess960}));
    rules.play(state, move);
  };
  for (const Move move : game.opening.moves) add(move);
  for (const Ply& ply : game.plies) add(ply.move);
  return command;
}

std::string go_command(const PlayerSpec& spec, const GameClocks& clocks, Side mover) {
  constexpr std::string_view kSideNames[2][2] = {{"w", "b"}, {"p1", "p2"}};
  std::string command = "go";
  const auto add = [&](std::string_view side, std::string_view name, int64_t value) {
    command.append(" ").append(side).append(name).append(" ").append(std::to_string(value));
  };
  if (const std::optional<GameClock>& own = clocks[index(mover)]) {
    for (const int side : {0, 1}) {
      const GameClock clock = clocks[side].value_or(*own);
      const std::string_view name = kSideNames[spec.speaks_ugi ? 1 : 0][side];
      // Some engines read a time of zero as no limit.
      add(name, "time", std::max<int64_t>(clock.left().count(), 1));
      add(name, "inc", clock.increment().count());
    }
    if (own->moves_to_go() != 0) add("", "movestogo", own->moves_to_go());
  }
  if (spec.move_time) add("", "movetime", spec.move_time->count());
  if (spec.nodes) add("", "nodes", *spec.nodes);
  return command;
}

EngineOption advertised_option(std::string_view text) {
  take_word(text);
  const size_t name_end = std::min(text.find(" type "), text.size());
  EngineOption option{std::string(trim(text.substr(0, name_end))), {}};
  std::string_view key;
  for (const std::string_view word : split_words(text.substr(name_end))) {
    if (key == "type" && option.type.empty()) option.type = word;
    if (key == "min") option.lowest = parse_integer(word).value_or(option.lowest);
    if (key == "max") option.highest = parse_integer(word).value_or(option.highest);
    key = word;
  }
  return option;
}

void SearchInfo::read(std::string_view text) {
  SearchInfo updated = *this;
  std::string_view key;
  for (const std::string_view word : split_words(text)) {
    if (word == "string") break;
    const std::optional<int64_t> value = parse_integer(word);
    if (!value) {
      key = word;
    } else if (key == "multipv" && *value > 1) {
      return;
    } else if (key == "depth") {
      updated.ply.depth = static_cast<uint8_t>(std::clamp<int64_t>(*value, 0, UINT8_MAX));
    } else if (key == "nodes") {
      updated.nodes = std::clamp<int64_t>(*value, 0, PlayerSpec::kMostNodes);
    } else if (key == "cp" || key == "mate") {
      updated.ply.is_scored = true;
      updated.ply.score = key == "cp" ? centipawn_score(*value) : mate_score(*value);
    }
  }
  *this = updated;
}

}  // namespace foxhound
