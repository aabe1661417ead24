#pragma once

#include "engine/games/go/position.hpp"

namespace foxhound::go {

// The score if the game ended now, at 100 a point. The search uses playouts instead.
struct Evaluator {
  FH_HD static Score evaluate(const Position& position) {
    return as_evaluation(50 * position.lead_halves());
  }
};

}  // namespace foxhound::go
