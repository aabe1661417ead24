#include "engine/parity/verify.hpp"

#include <algorithm>

#include "engine/parity/components.hpp"

namespace foxhound::parity {

std::optional<Flaw> find_flaw(const Game& game, const Solution& solution) {
  const auto undecided = std::ranges::find(solution.winners, kUndecided);
  if (undecided != solution.winners.end())
    return Flaw{static_cast<Vertex>(undecided - solution.winners.begin()), "has no winner"};
  Edges playable;
  std::vector<Vertex> regions[2];
  for (Vertex vertex = 0; vertex < game.size(); ++vertex) {
    const uint8_t winner = solution.winners[vertex];
    const bool owner_wins = game.owners[vertex] == winner;
    std::span<const Vertex> ways = game.successors.of(vertex);
    if (owner_wins) {
      const Vertex& move = solution.moves[vertex];
      if (move == kNoVertex) return Flaw{vertex, "is won by its owner, who has no move"};
      if (std::ranges::count(ways, move) == 0) return Flaw{vertex, "has a move that is no edge"};
      ways = {&move, 1};
    }
    if (std::ranges::any_of(ways, [&](Vertex next) { return solution.winners[next] != winner; }))
      return Flaw{vertex, owner_wins ? "has a move that leaves its region"
                                     : "lets the loser leave the region"};
    playable.ends.insert(playable.ends.end(), ways.begin(), ways.end());
    playable.finish_vertex();
    regions[winner].push_back(vertex);
  }
  std::optional<Flaw> flaw;
  Components components(playable);
  for (const int winner : {0, 1}) {
    components.for_each_won_by(1 - winner, std::move(regions[winner]), game.priorities,
                               [&](std::span<const Vertex> cycles) {
                                 const Vertex top = *std::ranges::max_element(
                                     cycles, {},
                                     [&](Vertex vertex) { return game.priorities[vertex]; });
                                 flaw = Flaw{top, "is on a cycle that the loser wins"};
                               });
  }
  return flaw;
}

}  // namespace foxhound::parity
