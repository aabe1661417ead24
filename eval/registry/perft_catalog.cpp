#include "eval/registry/perft_catalog.hpp"

#include "engine/perft/cube_counter.hpp"
#include "eval/registry/games.hpp"

namespace foxhound {

std::unique_ptr<PerftCounter> open_cpu_perft(const Rules& rules, int threads, size_t table_mib,
                                             Isa isa) {
  CountLeaves count_leaves = nullptr;
  for_each_game([&]<class Pair>(Pair /*pairing*/) {
    using State = typename Pair::State;
    if (Notation<State>::kName != rules.name()) return;
    if constexpr (std::is_same_v<State, chess::Position>) {
      count_leaves = chess_leaf_counter(isa);
    } else if constexpr (requires { cube::cube_counter_for(State{}, isa); }) {
      count_leaves = cube::cube_counter_for(State{}, isa);
    } else {
      count_leaves = leaf_counter_for<PlainTree<typename RulesOwner<State>::State>>(isa);
    }
  });
  return std::make_unique<CpuPerft>(rules, count_leaves, threads, table_mib);
}

bool has_perft_shortcut(const Rules& rules) { return rules.name().starts_with("cube"); }

}  // namespace foxhound
