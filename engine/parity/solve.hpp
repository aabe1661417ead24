#pragma once

#include "engine/parity/game.hpp"

namespace foxhound::parity {

enum class Algorithm { kZielonka, kStrategyIteration, kProgressMeasures };

// On the calling thread. Throws InputError if the game is too large for the algorithm.
Solution solve(const Game& game, Algorithm algorithm);

}  // namespace foxhound::parity
