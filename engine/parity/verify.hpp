#pragma once

#include <optional>
#include <string_view>

#include "engine/parity/game.hpp"

namespace foxhound::parity {

struct Flaw {
  Vertex vertex;
  std::string_view what;
};

// Nothing if the strategies prove the winners. It solves nothing itself.
std::optional<Flaw> find_flaw(const Game& game, const Solution& solution);

}  // namespace foxhound::parity
