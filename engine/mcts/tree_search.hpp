// The Monte Carlo search of Go.
#pragma once

#include "engine/search/jobs/game_module.hpp"

namespace foxhound::go {

const MonteCarloSearch& tree_search();

}  // namespace foxhound::go
