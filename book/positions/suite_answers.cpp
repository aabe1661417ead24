#include "book/positions/suite_answers.hpp"

#include <algorithm>

#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"
#include "engine/games/chess/san.hpp"

namespace foxhound {
namespace {

std::string_view operations_of(std::string_view line) {
  for (int field = 0; field < 3; ++field) take_word(line);
  // The en passant field and the counters may touch a semicolon.
  for (bool is_first = true;; is_first = false) {
    std::string_view rest = line;
    std::string_view word = take_word(rest);
    word = word.substr(0, word.find(';'));
    if (word.empty() || (!is_first && !parse_integer(word))) return line;
    line = trim(line).substr(word.size());
  }
}

std::string_view unquoted(std::string_view text) {
  text = trim(text);
  const bool is_quoted = text.size() >= 2 && text.starts_with('"') && text.ends_with('"');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

std::vector<std::string_view> listed_items(std::string_view text) {
  std::vector<std::string_view> items;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(", \t"), text.size());
    if (end > 0) items.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return items;
}

int64_t mate_distance(std::string_view text) {
  constexpr int64_t kLongestMate = 10'000;
  const std::optional<int64_t> moves = parse_integer(text);
  if (!moves || *moves == 0 || *moves > kLongestMate || *moves < -kLongestMate)
    throw InputError(in_quotes(text) + " is not a distance to mate");
  return *moves;
}

// Other suites use `c0` for remarks, which give no points.
std::map<Move, int> sts_points(const chess::Position& position, std::string_view comment) {
  constexpr int64_t kMostPoints = 1'000'000;
  std::vector<std::pair<std::string_view, int>> listed;
  for (const std::string_view item : listed_items(comment)) {
    const size_t equals = item.rfind('=');
    const int64_t value =
        equals == std::string_view::npos ? -1 : parse_integer(item.substr(equals + 1)).value_or(-1);
    if (value < 0 || value > kMostPoints) return {};
    listed.emplace_back(item.substr(0, equals), value);
  }
  std::map<Move, int> points;
  for (const auto& [move, value] : listed) points.emplace(chess::parse_san(position, move), value);
  return points;
}

}  // namespace

SuiteAnswers SuiteAnswers::parse(const chess::Position& position, std::string_view line) {
  SuiteAnswers answers;
  for (std::string_view rest = operations_of(line); !rest.empty();) {
    std::string_view operation = take_operation(rest);
    const std::string_view opcode = take_word(operation);
    const std::string_view operands = unquoted(operation);
    if (opcode == "id") {
      answers.id = operands;
    } else if (opcode == "c0") {
      answers.points = sts_points(position, operands);
    } else if (opcode == "dm" || (opcode == "bm" && operands.starts_with('#'))) {
      answers.mate = mate_distance(operands.substr(opcode == "bm" ? 1 : 0));
    } else if (opcode == "bm" || opcode == "am") {
      for (const std::string_view move : listed_items(operands))
        (opcode == "bm" ? answers.best : answers.to_avoid)
            .push_back(chess::parse_san(position, move));
    }
  }
  if (answers.best.empty() && answers.to_avoid.empty() && !answers.mate && answers.points.empty())
    throw InputError("the line has no bm, am, dm or points to score");
  return answers;
}

bool SuiteAnswers::is_solved_by(Move move, Score score) const {
  if (mate && !(mate_is_found_by(score) && std::abs(moves_to_end(score)) <= std::abs(*mate)))
    return false;
  if (std::ranges::count(to_avoid, move) != 0) return false;
  return best.empty() ? points_for(move) == most_points() : std::ranges::count(best, move) != 0;
}

bool SuiteAnswers::mate_is_found_by(Score score) const {
  return mate && (*mate > 0 ? is_win(score) : is_loss(score));
}

int SuiteAnswers::points_for(Move move) const {
  const auto found = points.find(move);
  return found == points.end() ? 0 : found->second;
}

int SuiteAnswers::most_points() const {
  int most = 0;
  for (const auto& [move, value] : points) most = std::max(most, value);
  return most;
}

}  // namespace foxhound
