#pragma once

#include "engine/search/root/parallel_search.hpp"

namespace foxhound::testing {

inline SearchLimits to_depth(int depth) {
  SearchLimits limits;
  limits.depth = depth;
  return limits;
}

inline SearchReport run_search(ParallelSearch& search, const GameRecord& game,
                               const SearchLimits& limits) {
  return search.run(game, limits, SearchSignals{}, nullptr, [](const SearchReport&) {});
}

}  // namespace foxhound::testing
