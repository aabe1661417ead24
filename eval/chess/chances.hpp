// The chances that go with a score, fitted to self-play games by `tools/train chances`.
#pragma once

#include <cmath>

#include "engine/core/chances.hpp"
#include "engine/games/chess/chess.hpp"

namespace foxhound::chess {

inline Chances chances_of(const Position& position, Score score) {
  // The net is scaled so that this score wins half its games.
  constexpr double kEvenScore = 100;
  // Of the logistic curve, with 2, 12, 22 and 32 men.
  constexpr double kWidths[] = {18, 22, 50, 70};
  const int extra_men = lesser(position.men(), 32) - 2;
  const int knot = lesser(extra_men / 10, 2);
  const double width = std::lerp(kWidths[knot], kWidths[knot + 1], extra_men / 10.0 - knot);
  const auto wins = [&](Score lead) {
    return static_cast<int>(Chances::kCertain /
                            (1 + std::exp((kEvenScore - points(lead)) / width)));
  };
  return {wins(score), wins(-score)};
}

}  // namespace foxhound::chess
