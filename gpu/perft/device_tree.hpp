#pragma once

#include "engine/perft/chess/chess_tree.hpp"
#include "eval/registry/games.hpp"
#include "gpu/perft/level_perft.hpp"

namespace foxhound::gpu {

template <Game G>
using DeviceTree = std::conditional_t<std::is_same_v<G, chess::Position>,
                                      chess::ChessTree<chess::HalfBoardSliders>,
                                      PlainTree<typename RulesOwner<G>::State>>;

template <class Launcher, class Argument>
std::unique_ptr<GpuPerft> open_level_perft(const Rules& rules, bool merges,
                                           Argument launcher_argument) {
  std::unique_ptr<GpuPerft> counter;
  for_each_game([&]<class Pair>(Pair /*pairing*/) {
    using State = typename Pair::State;
    if (Notation<State>::kName != rules.name()) return;
    counter =
        std::make_unique<LevelPerft<DeviceTree<State>, Launcher>>(rules, merges, launcher_argument);
  });
  return counter;
}

}  // namespace foxhound::gpu
