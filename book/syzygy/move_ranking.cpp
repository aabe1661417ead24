#include "book/syzygy/move_ranking.hpp"

#include <algorithm>

#include "engine/games/chess/rights.hpp"

namespace foxhound::syzygy {
namespace {

using chess::kFiftyMovePlies;

bool is_drawn_despite_the_clock(const GameRecord& game) {
  return game.rules().reversible_plies(game.state()) < kFiftyMovePlies &&
         game.outcome() == Outcome::kDraw;
}

bool has_drawing_move(const GameRecord& game) {
  return std::ranges::any_of(game.rules().legal_moves(game.state()), [&](Move move) {
    GameRecord next = game;
    next.play(move);
    return is_drawn_despite_the_clock(next);
  });
}

RootRanking::Verdict judge_move(const GameRecord& game, const MoveValue& value, bool fifty_moves) {
  constexpr int kBeyondAnyClock = 1 << 16;
  const auto [move, outcome, distance] = value;
  GameRecord next = game;
  next.play(move);
  const bool has_repeated = game.has_repeated();
  if (outcome == Outcome::kDraw || is_drawn_despite_the_clock(next) ||
      (outcome == Outcome::kWin && has_repeated && has_drawing_move(next))) {
    return {move, Outcome::kDraw, 0};
  }
  if (!game.rules().has_moves(next.state())) return {move, Outcome::kWin, kBeyondAnyClock};

  // The clock as it will stand when it is next reset.
  const int clock = std::max(game.rules().reversible_plies(next.state()), 1) - 1 + distance;
  const Outcome result = clock <= kFiftyMovePlies || !fifty_moves ? outcome : Outcome::kDraw;
  // While the clock cannot matter the search chooses, as it plays more naturally than the shortest
  // way to a reset does. Some tables round distances down by a ply.
  const bool is_free = outcome == Outcome::kWin ? clock < kFiftyMovePlies && !has_repeated
                                                : clock < kFiftyMovePlies / 2;
  return {move, result, static_cast<int>(outcome) * (kBeyondAnyClock - (is_free ? 0 : clock))};
}

}  // namespace

std::vector<RootRanking::Verdict> judge_moves(const GameRecord& game,
                                              std::span<const MoveValue> values, bool fifty_moves) {
  std::vector<RootRanking::Verdict> verdicts;
  for (const MoveValue& value : values) verdicts.push_back(judge_move(game, value, fifty_moves));
  return verdicts;
}

}  // namespace foxhound::syzygy
