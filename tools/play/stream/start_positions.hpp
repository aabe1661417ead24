// Where the training stream's games begin.
#pragma once

#include "engine/core/random.hpp"
#include "engine/core/rules.hpp"

namespace foxhound {

// Each side's back rank is its own Chess960 draw, with both castling rights.
PackedState random_chess960_start(const Rules& chess, Random& random);

// A legal position with 3 to 7 men and roughly even material, in a game that is not over. Games
// from the opening seldom reach the drawn endings that look won.
PackedState random_ending(const Rules& chess, Random& random);

}  // namespace foxhound
