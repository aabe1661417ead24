#include "book/positions/suite_answers.hpp"

#include <algorithm>
#include <utility>

#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"
#include "engine/games/chess/san.hpp"

namespace foxhound {
namespace {

struct EpdOperation {
  std::string opcode;
  std::string_view operands;
};

// A word, a quoted text or a semicolon.
std::string_view take_epd_word(std::string_view& text) {
  text = trim(text);
  size_t length = std::min(text.find_first_of(" \t;\""), text.size());
  if (text.starts_with('"')) length = std::min(text.find('"', 1), text.size() - 1) + 1;
  if (text.starts_with(';')) length = 1;
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

// Without a semicolon before it, c4 is a move unless a quote follows.
bool is_opcode(const std::string& word, std::string_view rest) {
  constexpr std::string_view kOpcodes[] = {"acd",  "acn", "acs", "am", "bm", "ce", "dm", "fmvn",
                                           "hmvc", "id",  "pm",  "pv", "sm", "c0", "c9"};
  return std::ranges::count(kOpcodes, word) > 0 ||
         (word.size() == 2 && word[0] == 'c' && trim(rest).starts_with('"'));
}

// Published suites leave out semicolons, so a known opcode also starts an operation.
std::vector<EpdOperation> operations_of(std::string_view line) {
  std::vector<EpdOperation> operations;
  bool follows_semicolon = false;
  bool is_in_free_text = false;
  for (auto word = take_epd_word(line); !word.empty(); word = take_epd_word(line)) {
    std::string lower(word.size(), ' ');
    std::ranges::transform(word, lower.begin(), to_lower);
    const bool starts = std::exchange(follows_semicolon, word == ";") ||
                        (!is_in_free_text && is_opcode(lower, line));
    if (word == ";") continue;
    if (starts) {
      const bool is_comment = lower.size() == 2 && lower[0] == 'c' && lower[1] <= '9';
      is_in_free_text = is_comment || lower == "id";
      operations.push_back({std::move(lower), {}});
    } else if (!operations.empty()) {
      auto& [opcode, operands] = operations.back();
      is_in_free_text &= !word.starts_with('"') && !(opcode == "id" && operands.empty());
      operands = {(operands.empty() ? word : operands).begin(), word.end()};
    }
  }
  return operations;
}

// Empty for a move number, or a sign that stands apart from its move.
std::string_view bare_epd_move(std::string_view word) {
  if (const size_t dot = word.find_first_not_of("0123456789");
      dot < word.size() && word[dot] == '.')
    word.remove_prefix(std::min(word.find_first_not_of('.', dot), word.size()));
  const std::string_view letters = word.substr(0, word.find_last_not_of("+#!?.") + 1);
  return letters.empty() || letters == "e.p" || letters == "ep" ? "" : word;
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

std::string epd_id(std::string_view line) {
  if (line.find("id") == std::string_view::npos && line.find("ID") == std::string_view::npos)
    return "";
  for (const auto& [opcode, operands] : operations_of(line)) {
    if (opcode == "id") return std::string(unquoted(operands));
  }
  return "";
}

SuiteAnswers SuiteAnswers::parse(const chess::Position& position, std::string_view line) {
  SuiteAnswers answers;
  for (const auto& [opcode, written] : operations_of(line)) {
    const std::string_view operands = unquoted(written);
    if (opcode == "id") {
      answers.id = operands;
    } else if (opcode == "c0") {
      answers.points = sts_points(position, operands);
    } else if (opcode == "dm" || (opcode == "bm" && operands.starts_with('#'))) {
      answers.mate = mate_distance(operands.substr(opcode == "bm" ? 1 : 0));
    } else if (opcode == "bm" || opcode == "am") {
      for (const std::string_view word : listed_items(operands)) {
        const std::string_view move = bare_epd_move(word);
        if (move.empty()) continue;
        (opcode == "bm" ? answers.best : answers.to_avoid)
            .push_back(chess::parse_san(position, move));
      }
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
