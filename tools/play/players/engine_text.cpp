#include "tools/play/players/engine_text.hpp"

#include <algorithm>
#include <utility>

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

PositionCommand::PositionCommand(const Rules& rules, const Opening& opening)
    : rules_(&rules), style_{opening.chess960}, state_(opening.start) {
  const std::string start = rules.format_position(state_);
  text_ =
      start == rules.format_position(rules.start()) ? "position startpos" : "position fen " + start;
  for (const Move move : opening.moves) add(move);
}

const std::string& PositionCommand::after(std::span<const Ply> plies) {
  while (plies_ < plies.size()) add(plies[plies_++].move);
  return text_;
}

std::string PositionCommand::after(std::span<const Ply> plies, Move expected) {
  after(plies);
  PositionCommand longer = *this;
  longer.add(expected);
  return longer.text_;
}

void PositionCommand::add(Move move) {
  text_ += std::exchange(has_moves_, true) ? " " : " moves ";
  text_ += rules_->format_move(state_, move, style_);
  rules_->play(state_, move);
}

std::string go_limits(const PlayerSpec& spec, const GameClocks& clocks, Side mover) {
  constexpr std::string_view kSideNames[2][2] = {{"w", "b"}, {"p1", "p2"}};
  std::string command;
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
  if (spec.depth) add("", "depth", *spec.depth);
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
  std::optional<Score> score;
  bool is_bound = false;
  for (std::string_view key = take_word(text); !key.empty() && key != "string";
       key = take_word(text)) {
    is_bound |= key == "lowerbound" || key == "upperbound";
    if (key != "multipv" && key != "depth" && key != "nodes" && key != "cp" && key != "mate")
      continue;
    const std::optional<int64_t> value = parse_integer(take_word(text));
    if (!value) continue;
    if (key == "multipv" && *value > 1) return;
    if (key == "depth")
      updated.depth_ = static_cast<uint8_t>(std::clamp<int64_t>(*value, 0, UINT8_MAX));
    if (key == "nodes") updated.nodes_ = std::clamp<int64_t>(*value, 0, PlayerSpec::kMostNodes);
    if (key == "cp") score = centipawn_score(*value);
    if (key == "mate") score = mate_score(*value);
  }
  if (score && !is_bound) updated.scored_ = {.depth = updated.depth_, .score = *score};
  *this = updated;
}

Ply SearchInfo::ply(Move move) const {
  Ply played = scored_;
  played.move = move;
  return played;
}

}  // namespace foxhound
