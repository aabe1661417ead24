// Positions for measuring speed. They depend on the rules alone, never on search or evaluation.
#pragma once

#include <vector>

#include "engine/search/jobs/game_module.hpp"

namespace foxhound {

struct BenchSet {
  std::vector<PackedState> positions;
  int depth;  // At which one thread needs a few seconds for them all.
};

BenchSet bench_set(const GameModule& game);

// Distinct unfinished positions from random games. Throws InputError if the game has too few.
std::vector<PackedState> playout_positions(const Rules& rules, size_t count, uint64_t seed);

}  // namespace foxhound
