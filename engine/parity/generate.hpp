// Random games of the two kinds that Hoffmann and Luttenberger (2013) measured.
#pragma once

#include "engine/parity/game.hpp"

namespace foxhound::parity {

struct RandomShape {
  uint32_t vertices;
  uint32_t priorities = 16;
  uint32_t least_degree = 2;
  uint32_t most_degree = 32;
  uint64_t seed = 1;
};

// Both the edges out of a vertex and those into it keep to the degrees. Edges may repeat.
Game steady_game(const RandomShape& shape);

// Four levels of four clusters each. Edges stay within the smallest clusters, apart from 10 to 20
// that join the parts of each larger one.
Game clustered_game(const RandomShape& shape);

}  // namespace foxhound::parity
