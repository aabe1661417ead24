#pragma once

#include <functional>

#include <optional>
#include <string_view>
#include "engine/parity/game.hpp"

namespace foxhound::parity {

enum class Algorithm { kZielonka, kStrategyIteration, kProgressMeasures };

// On the calling thread. Throws InputError if the game is too large for the algorithm.
Solution solve(const Game& game, Algorithm algorithm);

using Solve = std::function<Solution(const Game&)>;

// Decides the cycles that one player controls and wins, and then gives `solve` what is left of each
// strongly connected component, the last first and with its priorities compacted.
Solution solve_in_pieces(const Game& game, const Solve& solve);

struct Flaw {
  Vertex vertex;
  std::string_view what;
};

// Nothing if the strategies prove the winners. It solves nothing itself.
std::optional<Flaw> find_flaw(const Game& game, const Solution& solution);

}  // namespace foxhound::parity
