#include "protocol/uci/go_request.hpp"

#include <algorithm>
#include <cmath>

#include "engine/core/text.hpp"

namespace foxhound::text {
namespace {

using Number = GoRequest::Number;

struct NumberWord {
  std::string_view name;
  Number GoRequest::*field;
};

constexpr NumberWord kNumberWords[] = {
    {"wtime", &GoRequest::first_time},
    {"btime", &GoRequest::second_time},
    {"winc", &GoRequest::first_increment},
    {"binc", &GoRequest::second_increment},
    {"p1time", &GoRequest::first_time},
    {"p2time", &GoRequest::second_time},
    {"p1inc", &GoRequest::first_increment},
    {"p2inc", &GoRequest::second_increment},
    {"movestogo", &GoRequest::moves_to_go},
    {"movetime", &GoRequest::move_time},
    {"depth", &GoRequest::depth},
    {"nodes", &GoRequest::nodes},
    {"mate", &GoRequest::mate},
    {"perft", &GoRequest::perft},
};

const NumberWord* find_number_word(std::string_view word) {
  const NumberWord* found = std::ranges::find(kNumberWords, word, &NumberWord::name);
  return found == std::end(kNumberWords) ? nullptr : found;
}

bool is_go_keyword(std::string_view word) {
  return find_number_word(word) != nullptr || word == "infinite" || word == "ponder" ||
         word == "searchmoves";
}

// Empty at the end of the line or before the next keyword.
std::string_view take_operand(std::string_view& words) {
  std::string_view rest = words;
  const std::string_view word = take_word(rest);
  if (is_go_keyword(word)) return {};
  words = rest;
  return word;
}

// Some front ends send fractions of a millisecond, or a huge number for "no limit".
Number parse_limit(std::string_view word) {
  constexpr double kLargest = 1e15;
  const std::optional<double> value = parse_real(word);
  if (!value) return std::nullopt;
  return static_cast<int64_t>(std::clamp(*value, -kLargest, kLargest));
}

void read_limit(const NumberWord& word, std::string_view operand, GoRequest& request) {
  const Number value = parse_limit(operand);
  // Counting to depth 0 instead would give a wrong answer, so that depth is made an error.
  const bool is_perft = word.field == &GoRequest::perft;
  request.*word.field = value.value_or(is_perft ? -1 : 0);
  if (value || is_perft) return;
  request.warnings.push_back(std::string(word.name) + " " + in_quotes(operand) +
                             " is not a number, and counts as 0");
}

// Months, yet far from overflow when counted in nanoseconds.
Milliseconds as_duration(int64_t milliseconds) {
  constexpr int64_t kLongest = 10'000'000'000;
  return Milliseconds(std::clamp(milliseconds, -kLongest, kLongest));
}

void add_time_limits(const GoRequest& request, Side side, SearchLimits& limits,
                     Warnings& warnings) {
  const Number times[] = {request.first_time, request.second_time};
  const Number increments[] = {request.first_increment, request.second_increment};
  if (!times[index(side)] && times[index(~side)]) {
    warnings.emplace_back("the side to move has no clock, so the other side's is used");
    side = ~side;
  }
  if (const Number time = times[index(side)]) limits.time_left = as_duration(*time);
  limits.increment = as_duration(std::max<int64_t>(increments[index(side)].value_or(0), 0));
  if (request.moves_to_go > 0) limits.moves_to_go = request.moves_to_go;
  if (request.move_time) limits.move_time = as_duration(*request.move_time);
}

std::vector<Move> legal_search_moves(const GoRequest& request, const GameRecord& game,
                                     Warnings& warnings) {
  std::vector<Move> moves;
  for (const std::string& word : request.search_moves) {
    try {
      const Move move = game.rules().parse_move(game.state(), word);
      if (move == Move::kNull) throw InputError("the null move cannot be searched");
      if (std::ranges::find(moves, move) == moves.end()) moves.push_back(move);
    } catch (const InputError& error) {
      warnings.push_back(std::string("searchmoves: ") + error.what());
    }
  }
  if (moves.empty() && !request.search_moves.empty()) {
    warnings.emplace_back("searchmoves names no legal move, so all moves are searched");
  }
  return moves;
}

// If there is no such mate, only this depth ends the search. Reductions hide a mate for some plies.
int64_t depth_for_mate(int64_t moves) {
  constexpr int64_t kSparePlies = 14;
  return std::min<int64_t>(2 * moves + kSparePlies, plies(Depth::kMax));
}

}  // namespace

bool GoRequest::is_bounded() const {
  return perft || (!infinite && (first_time || second_time || move_time || depth || nodes || mate));
}

bool GoRequest::is_hurried() const {
  constexpr int64_t kAmpleMs = 10'000;
  const auto is_short = [](Number time) { return time && *time < kAmpleMs; };
  return !infinite && (is_short(move_time) || is_short(first_time) || is_short(second_time));
}

GoRequest parse_go(std::string_view words) {
  GoRequest request;
  for (auto word = take_word(words); !word.empty(); word = take_word(words)) {
    if (const NumberWord* number_word = find_number_word(word)) {
      read_limit(*number_word, take_operand(words), request);
    } else if (word == "infinite") {
      request.infinite = true;
    } else if (word == "ponder") {
      request.ponder = true;
    } else if (word == "searchmoves") {
      for (auto move = take_operand(words); !move.empty(); move = take_operand(words)) {
        request.search_moves.emplace_back(move);
      }
    } else {
      request.warnings.push_back("go ignores the unknown word " + in_quotes(word));
    }
  }
  return request;
}

SearchLimits limits_of(const GoRequest& request, const GameRecord& game, Warnings& warnings) {
  SearchLimits limits;
  if (!request.infinite)
    add_time_limits(request, game.rules().side(game.state()), limits, warnings);
  limits.depth = request.depth;
  limits.nodes = request.nodes;
  limits.mate = request.mate;
  const bool has_other_limit =
      request.infinite || limits.time_left || limits.move_time || limits.depth || limits.nodes;
  if (request.mate && !has_other_limit) limits.depth = depth_for_mate(*request.mate);
  limits.root_moves = legal_search_moves(request, game, warnings);
  return limits;
}

void start_clock(SearchLimits& limits, Clock::time_point since) {
  const auto lost = std::chrono::floor<Milliseconds>(Clock::now() - since);
  limits.start = since + lost;
  if (limits.time_left) *limits.time_left -= lost;
  if (limits.move_time) *limits.move_time -= lost;
}

}  // namespace foxhound::text
