// The Monte Carlo search behind a `go` in Go. A node is one playout.
#pragma once

#include <functional>

#include "engine/core/game_record.hpp"
#include "engine/search/limits.hpp"
#include "engine/search/tunables.hpp"

namespace foxhound::go {

struct TreeResources {
  int threads;
  size_t tree_bytes;
  Tuned tuned;
};

// As ParallelSearch::run, for a game that is not over. With `limits.playouts`, one more thread
// feeds that device.
SearchReport search_tree(const GameRecord& game, const SearchLimits& limits,
                         const SearchSignals& signals, const TreeResources& resources,
                         const std::function<void(const SearchReport&)>& on_progress);

}  // namespace foxhound::go
