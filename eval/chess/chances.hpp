// The chances that go with a score, fitted to self-play games by `tools/train chances`.
#pragma once

#include <cmath>

#include "engine/core/chances.hpp"
#include "engine/games/chess/chess.hpp"

namespace foxhound::chess {

inline Chances chances_of(const Position& position, Score score) {
  // The score that wins half its games, and the logistic curve's width, with 2 and with 32 men.
  constexpr double kEvenScore[] = {478, 117};
  constexpr double kWidth[] = {74, 176};
  const double fullness = (lesser(count_bits(position.occupied()), 32) - 2) / 30.0;
  const double even_score = std::lerp(kEvenScore[0], kEvenScore[1], fullness);
  const double width = std::lerp(kWidth[0], kWidth[1], fullness);
  const auto wins = [&](Score lead) {
    return static_cast<int>(Chances::kCertain /
                            (1 + std::exp((even_score - points(lead)) / width)));
  };
  return {wins(score), wins(-score)};
}

}  // namespace foxhound::chess
