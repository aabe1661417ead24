// Zielonka's algorithm, with its recursion as a list of nested subgames.
#pragma once

#include "engine/parity/game.hpp"

namespace foxhound::parity {

// For each parity, one more than its highest priority in a subgame, or zero.
struct Summits {
  uint32_t of[2];

  bool is_empty() const { return of[0] == 0 && of[1] == 0; }
  int favoured() const { return of[1] > of[0] ? 1 : 0; }
};

// An `Arena` holds the solution so far. Each of its calls takes a subgame's depth, and returns the
// summits of what is left of it:
//   summits()                       of the whole game, at depth zero
//   split(depth, player, least)     gives the player all that it can force to a priority of `least`
//                                   or more; the rest becomes the subgame below
//   reclaim(depth, player)          nothing if the player has won nothing here; otherwise all that
//   it
//                                   can force into its winnings is final, and leaves this subgame
template <class Arena>
void run_zielonka(Arena& arena) {
  std::vector<uint8_t> favoured;
  for (Summits left = arena.summits(); !left.is_empty() || !favoured.empty();) {
    if (!left.is_empty()) {
      const int player = left.favoured();
      left = arena.split(static_cast<int>(favoured.size()), player, left.of[1 - player]);
      favoured.push_back(static_cast<uint8_t>(player));
    } else {
      left = arena.reclaim(static_cast<int>(favoured.size()) - 1, 1 - favoured.back());
      favoured.pop_back();
    }
  }
}

Solution solve_by_zielonka(const Game& game);

}  // namespace foxhound::parity
