// The Monte Carlo search of Go.
#pragma once

#include <vector>
#include "engine/mcts/playout_device.hpp"
#include "engine/mcts/tree.hpp"
#include "engine/search/jobs/game_module.hpp"
#include "engine/search/jobs/job.hpp"

namespace foxhound::go {

const MonteCarloSearch& tree_search();

// Searches a game that is not over until it is stopped, or has had its most playouts. `show` gets
// the best moves at each `interval` and at the end.
void watch_tree(const GameRecord& game, const SearchSignals& signals, int threads,
                Milliseconds interval, const std::function<void(std::span<const Candidate>)>& show);

// Runs Go jobs, with a thread for each device. A thread grows `trees_at_once` trees and sends their
// playouts together. A result depends on its job alone. Only selective jobs search.
std::unique_ptr<JobRunner> open_tree_runner(const GameModule& game,
                                            std::vector<std::unique_ptr<PlayoutDevice>> devices,
                                            size_t trees_at_once);

}  // namespace foxhound::go
