// What the policy learns from: quiet moves that succeeded inside Foxhound's own searches.
#pragma once

#include <span>
#include <vector>

#include "engine/games/chess/chess.hpp"
#include "engine/search/node/profile.hpp"
#include "tools/play/games/openings.hpp"

namespace foxhound {

struct PolicyExample {
  chess::Position position;
  Move move;
};

struct PolicyGames {
  uint64_t count;
  uint64_t nodes;  // A move.
  uint64_t seed;
  int threads;
  std::span<const BookPosition> book;  // If there is one, most games start from it.
};

// Shuffled, and the same with any number of threads.
std::vector<PolicyExample> play_for_examples(const Profile& profile, const PolicyGames& games);

}  // namespace foxhound
