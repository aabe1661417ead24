#include "protocol/service/solve/solve_lines.hpp"

#include "book/io/plain_text.hpp"
#include "engine/core/text.hpp"
#include "protocol/service/analysis/analysis_json.hpp"

namespace foxhound {
namespace {

// Published sets put answers after a position, so it ends after as many words as the game's have.
std::string position_words(const Rules& rules, std::string_view line) {
  const size_t count =
      std::max<size_t>(split_words(rules.format_position(rules.start())).size(), 1);
  if (line.starts_with('"')) line.remove_prefix(1);
  line = line.substr(0, line.find_first_of(";,\""));
  std::string words(take_word(line));
  if (words.empty()) throw InputError("the line starts with no position");
  for (size_t taken = 1; taken < count; ++taken) words.append(" ").append(take_word(line));
  return words;
}

}  // namespace

std::optional<SolveRecord> read_solve_record(LineReader& lines, const Rules& rules,
                                             const Solver& solver) {
  while (const std::optional<std::string_view> line = lines.next()) {
    const std::string text(trim(is_ascii(*line) ? std::string(*line) : without_typography(*line)));
    if (is_remark(text)) continue;
    SolveRecord record;
    try {
      Warnings none;
      const std::string words = position_words(rules, text);
      record.state = trim(words) == "startpos" ? rules.start() : rules.parse_position(words, none);
      solver.check(record.state);
    } catch (const InputError& error) {
      PositionEntry failure;
      failure.line = lines.line_number();
      failure.error = error.what();
      append_error_line(record.error_json, failure);
    }
    return record;
  }
  return std::nullopt;
}

std::string solution_json(const Rules& rules, const PackedState& state, const Solution& solution) {
  constexpr std::string_view kResults[] = {"loss", "draw", "win"};
  std::string json = R"({"position":)";
  append_json_string(json, rules.format_position(state));
  append_json_string(json += R"(,"result":)", kResults[static_cast<int>(solution.outcome) + 1]);
  json += R"(,"bestmove":)";
  if (solution.best == Move::kNone) {
    json += "null";
  } else {
    append_json_string(json, rules.format_move(state, solution.best, {}));
  }
  if (solution.score) json += R"(,"score":)" + std::to_string(*solution.score);
  if (solution.plies) json += R"(,"plies":)" + std::to_string(*solution.plies);
  return json + "}\n";
}

}  // namespace foxhound
