#include "protocol/service/solve/solving.hpp"

#include <algorithm>

#include "book/io/plain_text.hpp"
#include "engine/core/text.hpp"
#include "engine/games/reversi/notation.hpp"
#include "protocol/service/analysis/analysis.hpp"

namespace foxhound {
namespace {

// Published sets put answers after a position, so it ends after as many words as the game's have.
std::string position_words(const Rules& rules, std::string_view line) {
  const size_t count =
      std::max<size_t>(split_words(rules.format_position(rules.start())).size(), 1);
  if (line.starts_with('"')) line.remove_prefix(1);
  if (rules.name() == Notation<reversi::Position>::kName && !reversi::transcript_in(line).empty())
    return std::string(line);
  line = line.substr(0, line.find_first_of(";,\""));
  std::string words(take_word(line));
  if (words.empty()) throw InputError("the line starts with no position");
  for (size_t taken = 1; taken < count; ++taken) words.append(" ").append(take_word(line));
  return words;
}

SolveRecord record_of(const PackedState& state, const SolveInput& input) {
  SolveRecord record;
  record.positions = {state};
  if (!input.scores_all_moves) return record;
  for (const Move move : record.moves.emplace(input.rules.legal_moves(state)))
    input.rules.play(record.positions.emplace_back(state), move);
  return record;
}

void set_value(Json& json, const Solution& solution) {
  if (solution.score) json.set("score", *solution.score);
  if (solution.plies) json.set("plies", *solution.plies);
}

std::string_view result_word(Outcome outcome) {
  constexpr std::string_view kResults[] = {"loss", "draw", "win"};
  return kResults[static_cast<int>(outcome) + 1];
}

// Best first. `replies` are the solutions after each move.
Json moves_json(const Rules& rules, const PackedState& state, std::span<const Move> moves,
                std::span<const Solution> replies) {
  std::vector<Solution> values(moves.size());
  for (size_t i = 0; i < moves.size(); ++i) {
    const Solution& reply = replies[i];
    values[i] = {Outcome(-static_cast<int>(reply.outcome)), moves[i]};
    if (reply.score) values[i].score = -*reply.score;
    if (reply.plies) values[i].plies = *reply.plies + 1;
  }
  std::ranges::stable_sort(values, std::greater{}, [](const Solution& value) {
    const int sign = static_cast<int>(value.outcome);
    return std::pair(sign, value.score.value_or(-sign * value.plies.value_or(0)));
  });
  Json list = Json::array();
  for (const Solution& value : values) {
    Json json;
    json.set("move", rules.format_move(state, value.best, {}))
        .set("result", result_word(value.outcome));
    set_value(json, value);
    list.add(std::move(json));
  }
  return list;
}

}  // namespace

std::optional<SolveRecord> read_solve_record(const SolveInput& input, const Solver& solver) {
  const Rules& rules = input.rules;
  while (const std::optional<std::string_view> line = input.lines.next()) {
    const std::string text(trim(is_ascii(*line) ? std::string(*line) : without_typography(*line)));
    if (is_remark(text)) continue;
    try {
      Warnings none;
      const std::string words = position_words(rules, text);
      const PackedState state =
          trim(words) == "startpos" ? rules.start() : rules.parse_position(words, none);
      solver.check(state);
      return record_of(state, input);
    } catch (const InputError& error) {
      PositionEntry failure;
      failure.line = input.lines.line_number();
      failure.error = error.what();
      return SolveRecord{{}, {}, error_json(failure).line()};
    }
  }
  return std::nullopt;
}

std::string solution_json(const Rules& rules, const SolveRecord& record,
                          std::span<const Solution> solutions) {
  if (record.positions.empty()) return record.error_json;
  const PackedState& state = record.positions.front();
  const Solution& solution = solutions.front();
  Json json;
  json.set("position", rules.format_position(state))
      .set("result", result_word(solution.outcome))
      .set("bestmove",
           solution.best == Move::kNone ? Json() : rules.format_move(state, solution.best, {}));
  set_value(json, solution);
  if (record.moves)
    json.set("moves", moves_json(rules, state, *record.moves, solutions.subspan(1)));
  return json.line();
}

}  // namespace foxhound
