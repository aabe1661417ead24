// The Monte Carlo search of Go.
#pragma once

#include "engine/mcts/tree.hpp"
#include "engine/search/jobs/game_module.hpp"

namespace foxhound::go {

const MonteCarloSearch& tree_search();

// Searches a game that is not over until it is stopped, or has had its most playouts. `show` gets
// the best moves at each `interval` and at the end.
void watch_tree(const GameRecord& game, const SearchSignals& signals, int threads,
                Milliseconds interval, const std::function<void(std::span<const Candidate>)>& show);

}  // namespace foxhound::go
