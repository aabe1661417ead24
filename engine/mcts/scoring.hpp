// Counting a game that both sides take to be over.
#pragma once

#include "engine/games/go/position.hpp"

namespace foxhound::go {

struct StoneStatus {
  Stones dead;  // The chains that most playouts lose.
  Stones seki;  // Those that most leave beside a liberty that neither side dares to fill.
};

StoneStatus stone_status(const Position& position);

// The position with those taken off.
Position without_stones(const Position& position, const Stones& dead);

}  // namespace foxhound::go
