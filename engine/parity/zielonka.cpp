#include "engine/parity/zielonka.hpp"

#include <algorithm>
#include <numeric>

namespace foxhound::parity {
namespace {

// Each subgame is the tail of one list of the vertices.
class ListArena {
 public:
  explicit ListArena(const Game& game)
      : game_(game),
        solution_(game.size()),
        order_(game.size()),
        zones_(game.size(), kOutside),
        exits_(game.size()) {
    std::iota(order_.begin(), order_.end(), 0);
  }

  Solution& solution() { return solution_; }
  Summits summits() const { return summits_from(0); }

  Summits split(int depth, int player, uint32_t least) {
    seed(depth, [&](Vertex vertex) { return game_.priorities[vertex] >= least; });
    for (const Vertex top : queue_) {
      solution_.winners[top] = static_cast<uint8_t>(player);
      if (game_.owners[top] == player)
        solution_.moves[top] = *std::ranges::find_if(
            game_.successors.of(top), [&](Vertex next) { return zones_[next] != kOutside; });
    }
    const size_t rest = attract(depth, player);
    firsts_.resize(depth + 1);
    firsts_.push_back(rest);
    return summits_from(rest);
  }

  Summits reclaim(int depth, int player) {
    const auto is_won = [&](Vertex vertex) { return solution_.winners[vertex] == player; };
    if (std::ranges::none_of(subgame(depth), is_won)) return {};
    seed(depth, is_won);
    firsts_[depth] = attract(depth, player);
    return summits_from(firsts_[depth]);
  }

 private:
  enum Zone : uint8_t { kOutside, kFree, kCounted, kAttracted };

  std::span<Vertex> subgame(int depth) { return std::span(order_).subspan(firsts_[depth]); }

  Summits summits_from(size_t first) const {
    Summits summits{};
    for (const Vertex vertex : std::span(order_).subspan(first)) {
      const uint32_t priority = game_.priorities[vertex];
      summits.of[priority % 2] = greater(summits.of[priority % 2], priority + 1);
    }
    return summits;
  }

  template <class IsTarget>
  void seed(int depth, IsTarget is_target) {
    queue_.clear();
    for (const Vertex vertex : subgame(depth)) {
      zones_[vertex] = is_target(vertex) ? kAttracted : kFree;
      if (zones_[vertex] == kAttracted) queue_.push_back(vertex);
    }
  }

  // Moves the attractor to the front of the subgame, and returns where the rest starts.
  size_t attract(int depth, int player) {
    const std::span<Vertex> vertices = subgame(depth);
    for (size_t next = 0; next < queue_.size() && queue_.size() < vertices.size(); ++next) {
      const Vertex to = queue_[next];
      for (const Vertex from : predecessors_.of(to)) {
        if (zones_[from] == kOutside || zones_[from] == kAttracted) continue;
        if (game_.owners[from] == player) {
          solution_.moves[from] = to;
        } else if (!closes_last_exit(from)) {
          continue;
        }
        zones_[from] = kAttracted;
        solution_.winners[from] = static_cast<uint8_t>(player);
        queue_.push_back(from);
      }
    }
    std::partition(vertices.begin(), vertices.end(),
                   [&](Vertex vertex) { return zones_[vertex] == kAttracted; });
    for (const Vertex vertex : vertices) zones_[vertex] = kOutside;
    return firsts_[depth] + queue_.size();
  }

  bool closes_last_exit(Vertex vertex) {
    if (zones_[vertex] == kFree) {
      zones_[vertex] = kCounted;
      exits_[vertex] = static_cast<uint32_t>(std::ranges::count_if(
          game_.successors.of(vertex), [&](Vertex next) { return zones_[next] != kOutside; }));
    }
    return --exits_[vertex] == 0;
  }

  const Game& game_;
  Edges predecessors_ = game_.successors.reversed();
  Solution solution_;
  std::vector<Vertex> order_;
  std::vector<size_t> firsts_{0};  // Where each subgame starts in `order_`.
  std::vector<Zone> zones_;
  std::vector<uint32_t> exits_;
  std::vector<Vertex> queue_;
};

}  // namespace

Solution solve_by_zielonka(const Game& game) {
  ListArena arena(game);
  run_zielonka(arena);
  return std::move(arena.solution());
}

}  // namespace foxhound::parity
