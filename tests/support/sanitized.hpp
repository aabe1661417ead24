// What a test leaves out under AddressSanitizer, where it runs many times more slowly.
#pragma once

#include <vector>

#include "eval/registry/catalog.hpp"

namespace foxhound::testing {

#ifdef __SANITIZE_ADDRESS__
inline constexpr bool kIsSanitized = true;
#else
inline constexpr bool kIsSanitized = false;
#endif

// Every game; but if sanitized, not the largest boards, which share their code with smaller ones.
inline std::vector<const GameModule*> affordable_games() {
  std::vector<const GameModule*> games;
  for (const GameModule* game : all_games()) {
    const auto name = game->rules().name();
    const bool is_largest = name == "cube5" || name == "go13" || name == "go19";
    if (!kIsSanitized || !is_largest) games.push_back(game);
  }
  return games;
}

}  // namespace foxhound::testing
