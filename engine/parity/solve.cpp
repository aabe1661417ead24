#include "engine/parity/solve.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "engine/parity/components.hpp"
#include "engine/parity/progress_measures.hpp"
#include "engine/parity/strategy_iteration.hpp"
#include "engine/parity/zielonka.hpp"

namespace foxhound::parity {
namespace {

struct SerialLauncher {
  SerialLauncher& device() { return *this; }

  template <class Step>
  void run(uint32_t threads, const Step& step) {
    for (uint32_t thread = 0; thread < threads; ++thread) step(thread);
  }
};

template <class T>
class HostArray {
 public:
  explicit HostArray(SerialLauncher& /*device*/, size_t count = 0) : values_(count) {}
  HostArray(SerialLauncher& /*device*/, std::vector<T> values) : values_(std::move(values)) {}

  T* data() const { return values_.data(); }
  size_t size() const { return values_.size(); }
  T at(size_t place) const { return values_[place]; }
  void zero() { std::ranges::fill(values_, T{}); }
  void assign(std::vector<T> values) { values_ = std::move(values); }
  void read(std::vector<T>& values) const { values = values_; }

 private:
  mutable std::vector<T> values_;  // Steps write through data(), as on a GPU.
};

class Pieces {
 public:
  explicit Pieces(const Game& game)
      : game_(game), solution_(game.size()), exits_(game.size()), places_(game.size(), kNoVertex) {
    for (Vertex vertex = 0; vertex < game.size(); ++vertex)
      exits_[vertex] = static_cast<uint32_t>(game.successors.of(vertex).size());
  }

  Solution run(const Solve& solve) {
    Components components(game_.successors);
    for (const int player : {0, 1}) {
      // The opponent has no choice where only one edge is left.
      const auto is_controlled = [&](Vertex vertex) {
        return game_.owners[vertex] == player || exits_[vertex] == 1;
      };
      components.for_each_won_by(
          player, undecided(is_controlled), game_.priorities,
          [&](std::span<const Vertex> cycles) { win_alone(player, cycles); });
      spread();
    }
    components.for_each(undecided([](Vertex) { return true; }),
                        [&](std::span<const Vertex> component) {
                          solve_rest_of(component, solve);
                          spread();
                        });
    return std::move(solution_);
  }

 private:
  template <class Test>
  std::vector<Vertex> undecided(Test test) const {
    std::vector<Vertex> vertices;
    for (Vertex vertex = 0; vertex < game_.size(); ++vertex) {
      if (solution_.winners[vertex] == kUndecided && test(vertex)) vertices.push_back(vertex);
    }
    return vertices;
  }

  void decide(Vertex vertex, int winner, Vertex move) {
    solution_.winners[vertex] = static_cast<uint8_t>(winner);
    solution_.moves[vertex] = move;
    news_.push_back(vertex);
  }

  // Every vertex heads for the one of the highest priority.
  void win_alone(int player, std::span<const Vertex> cycles) {
    for (const Vertex vertex : cycles) places_[vertex] = 0;
    std::vector<Vertex> reached{*std::ranges::max_element(
        cycles, {}, [&](Vertex vertex) { return game_.priorities[vertex]; })};
    for (size_t next = 0; next < reached.size(); ++next) {
      const Vertex to = reached[next];
      for (const Vertex from : predecessors_.of(to)) {
        if (std::exchange(places_[from], kNoVertex) == kNoVertex) continue;
        decide(from, player, to);
        reached.push_back(from);
      }
    }
  }

  // Both players' attractors of what has been decided.
  void spread() {
    for (size_t next = 0; next < news_.size();) {
      const Vertex to = news_[next++];
      const uint8_t winner = solution_.winners[to];
      for (const Vertex from : predecessors_.of(to)) {
        if (solution_.winners[from] == kUndecided &&
            (game_.owners[from] == winner || --exits_[from] == 0))
          decide(from, winner, to);
      }
    }
    news_.clear();
  }

  void solve_rest_of(std::span<const Vertex> component, const Solve& solve) {
    std::vector<Vertex> members;
    std::ranges::copy_if(component, std::back_inserter(members),
                         [&](Vertex vertex) { return solution_.winners[vertex] == kUndecided; });
    if (members.empty()) return;
    std::ranges::sort(members);
    for (Vertex place = 0; place < members.size(); ++place) places_[members[place]] = place;
    Game piece;
    std::vector<uint64_t> priorities;
    for (const Vertex vertex : members) {
      priorities.push_back(game_.priorities[vertex]);
      piece.owners.push_back(game_.owners[vertex]);
      for (const Vertex next : game_.successors.of(vertex)) {
        if (solution_.winners[next] == kUndecided) piece.successors.ends.push_back(places_[next]);
      }
      piece.successors.finish_vertex();
    }
    piece.priorities = renumbered(priorities, true);
    const Solution solved = solve(piece);
    for (Vertex place = 0; place < members.size(); ++place) {
      const bool owner_wins = solved.winners[place] == piece.owners[place];
      decide(members[place], solved.winners[place],
             owner_wins ? members[solved.moves[place]] : kNoVertex);
    }
  }

  const Game& game_;
  Edges predecessors_ = game_.successors.reversed();
  Solution solution_;
  std::vector<uint32_t> exits_;  // Edges that do not lead to the opponent's winnings.
  std::vector<Vertex> places_;
  std::vector<Vertex> news_;
};

}  // namespace

Solution solve(const Game& game, Algorithm algorithm) {
  if (algorithm == Algorithm::kZielonka) return solve_by_zielonka(game);
  SerialLauncher launcher;
  SweepGame<SerialLauncher, HostArray> swept(launcher, game);
  if (algorithm == Algorithm::kStrategyIteration) {
    iterate_strategies(swept);
  } else {
    lift_progress_measures(swept);
  }
  return swept.solution();
}

Solution solve_in_pieces(const Game& game, const Solve& solve) { return Pieces(game).run(solve); }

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
