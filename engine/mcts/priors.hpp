// What is expected of a move before any playout has tried it.
#pragma once

#include <vector>

#include "engine/games/go/position.hpp"

namespace foxhound::go {

// As if it had been played so many times, and had won so many.
struct Prior {
  int point;
  int games;
  int wins;
};

// A pass, and the legal points. Only the root lists those that fill the mover's own eyes.
std::vector<Prior> priors_of(const Position& position, bool is_root);

}  // namespace foxhound::go
