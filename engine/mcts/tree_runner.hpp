#pragma once

#include <vector>

#include "engine/mcts/playout_device.hpp"
#include "engine/search/jobs/game_module.hpp"
#include "engine/search/jobs/job.hpp"

namespace foxhound::go {

// Runs Go jobs, with a thread for each device. A thread grows `trees_at_once` trees and sends their
// playouts together. A result depends on its job alone. Only selective jobs search.
std::unique_ptr<JobRunner> open_tree_runner(const GameModule& game,
                                            std::vector<std::unique_ptr<PlayoutDevice>> devices,
                                            size_t trees_at_once);

}  // namespace foxhound::go
