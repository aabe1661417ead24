// Zielonka's subgames on a device: a vertex is in all those down to its level.
#pragma once

#include <numeric>

#include "engine/parity/progress_measures.hpp"
#include "engine/parity/strategy_iteration.hpp"
#include "engine/parity/sweep_game.hpp"
#include "engine/parity/zielonka.hpp"
#include "gpu/parity/parity_solver.hpp"
#include "gpu/runtime/atomics.hpp"
#include "gpu/runtime/device_array.hpp"

namespace foxhound::gpu {

using parity::GameView;
using parity::Vertex;

template <class Launcher>
using DeviceGame = parity::SweepGame<Launcher, DeviceArray>;

struct Attractor {
  enum Zone : uint8_t { kOutside, kFree, kAttracted };

  GameView game;
  int32_t* levels;
  uint8_t* zones;
  int depth;
  int player;

  // Another thread may attract a successor meanwhile. That was earlier, so moves form no cycle.
  FH_HD bool pulls(Vertex vertex, Vertex& move) const {
    const bool chooses = game.owners[vertex] == player;
    const uint32_t end = game.starts[vertex + 1];
    for (uint32_t edge = game.starts[vertex]; edge < end; ++edge) {
      move = game.ends[edge];
      if (zones[move] == (chooses ? kAttracted : kFree)) return chooses;
    }
    return !chooses;
  }

  FH_HD void take(Vertex vertex, Vertex move) const {
    zones[vertex] = kAttracted;
    game.winners[vertex] = static_cast<uint8_t>(player);
    game.moves[vertex] = move;
  }
};

// The targets are the priorities from `least` up, or else the player's winnings.
struct SeedAttractor : Attractor {
  bool by_priority;
  uint32_t least;

  FH_HD void operator()(Vertex vertex) const {
    const bool is_inside = levels[vertex] >= depth;
    zones[vertex] = is_inside ? kFree : kOutside;
    if (!is_inside ||
        (by_priority ? game.priorities[vertex] < least : game.winners[vertex] != player))
      return;
    uint32_t edge = game.starts[vertex];
    while (by_priority && levels[game.ends[edge]] < depth) ++edge;
    take(vertex, by_priority ? game.ends[edge] : game.moves[vertex]);
    game.note_change();
  }
};

struct SweepAttractor : Attractor {
  FH_HD void operator()(Vertex vertex) const {
    Vertex move = 0;
    if (zones[vertex] != kFree || !pulls(vertex, move)) return;
    take(vertex, move);
    game.note_change();
  }
};

struct CommitAttractor : Attractor {
  int attracted_level;

  FH_HD void operator()(Vertex vertex) const {
    if (zones[vertex] == kOutside) return;
    levels[vertex] = attracted_level + (zones[vertex] == kFree ? 1 : 0);
    const uint32_t priority = game.priorities[vertex];
    uint32_t& summit = game.notes->summits[priority % 2];
    if (zones[vertex] == kFree && load_fresh(summit) <= priority) fetch_max(summit, priority + 1);
  }
};

// Looks only at the predecessors of the vertices that the last round attracted.
struct WorklistAttractor : Attractor {
  const uint32_t* back_starts;
  const Vertex* back_ends;
  uint32_t* is_listed;
  const Vertex* latest;  // Null for the first round, which looks at every vertex.
  Vertex* next;

  FH_HD void operator()(uint32_t item) const {
    if (latest == nullptr) return try_vertex(item);
    for (uint32_t edge = back_starts[latest[item]]; edge < back_starts[latest[item] + 1]; ++edge)
      try_vertex(back_ends[edge]);
  }

  FH_HD void try_vertex(Vertex vertex) const {
    Vertex move = 0;
    if (zones[vertex] != kFree || !pulls(vertex, move) || exchange(is_listed[vertex], 1) != 0)
      return;
    take(vertex, move);
    next[fetch_add(game.notes->count, 1)] = vertex;
  }
};

// Without `back_ends` it counts each vertex's predecessors. With them, it counts down again.
struct ReverseEdges {
  GameView game;
  uint32_t* back_starts;
  Vertex* back_ends;

  FH_HD void operator()(Vertex vertex) const {
    for (uint32_t edge = game.starts[vertex]; edge < game.starts[vertex + 1]; ++edge) {
      const uint32_t place =
          fetch_add(back_starts[game.ends[edge]], back_ends == nullptr ? 1 : ~0U);
      if (back_ends != nullptr) back_ends[place - 1] = vertex;
    }
  }
};

template <class Launcher>
class SweepArena {
 public:
  SweepArena(DeviceGame<Launcher>& game, bool uses_worklists) : game_(game) {
    levels_.zero();
    if (!uses_worklists) return;
    back_starts_.resize(levels_.size() + 1);
    back_starts_.zero();
    game.sweep(ReverseEdges{game.view(), back_starts_.data(), nullptr});
    std::vector<uint32_t> ends = back_starts_.to_vector();
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    back_starts_.assign(ends);
    back_ends_.resize(ends.back());
    game.sweep(ReverseEdges{game.view(), back_starts_.data(), back_ends_.data()});
    for (auto* list : {&is_listed_, &latest_, &next_}) list->resize(levels_.size());
  }

  parity::Summits summits() {
    game_.sweep(SeedAttractor{attractor(0, 0), true, ~0U});
    return commit(attractor(0, 0), -1);
  }

  parity::Summits split(int depth, int player, uint32_t least) {
    game_.sweep(SeedAttractor{attractor(depth, player), true, least});
    attract(attractor(depth, player));
    return commit(attractor(depth, player), depth);
  }

  parity::Summits reclaim(int depth, int player) {
    if (game_.ask(SeedAttractor{attractor(depth, player), false, 0}).count == 0) return {};
    attract(attractor(depth, player));
    return commit(attractor(depth, player), depth - 1);
  }

 private:
  Attractor attractor(int depth, int player) const {
    return {game_.view(), levels_.data(), zones_.data(), depth, player};
  }

  void attract(const Attractor& base) {
    if (is_listed_.size() == 0) return game_.sweep_until_still(SweepAttractor{base});
    is_listed_.zero();
    WorklistAttractor round{base,    back_starts_.data(), back_ends_.data(), is_listed_.data(),
                            nullptr, next_.data()};
    for (uint32_t count = game_.ask(round).count; count > 0;
         count = game_.ask(round, count).count) {
      std::swap(latest_, next_);
      round.latest = latest_.data();
      round.next = next_.data();
    }
  }

  parity::Summits commit(const Attractor& base, int attracted_level) {
    const parity::ParityNotes notes = game_.ask(CommitAttractor{base, attracted_level});
    return {{notes.summits[0], notes.summits[1]}};
  }

  DeviceGame<Launcher>& game_;
  DeviceArray<int32_t> levels_{game_.device(), game_.game().size()};
  DeviceArray<uint8_t> zones_{game_.device(), game_.game().size()};
  DeviceArray<uint32_t> back_starts_{game_.device()};
  DeviceArray<Vertex> back_ends_{game_.device()};
  DeviceArray<uint32_t> is_listed_{game_.device()};
  DeviceArray<Vertex> latest_{game_.device()};
  DeviceArray<Vertex> next_{game_.device()};
};

template <class Launcher>
class SweepSolver final : public ParitySolver {
 public:
  explicit SweepSolver(int device_id) : launcher_(device_id) {}

  const std::string& device_name() const override { return name_; }

  parity::Solution solve(const parity::Game& game, const ParityOptions& options) override {
    DeviceGame<Launcher> on_device(launcher_, game);
    if (options.algorithm == parity::Algorithm::kStrategyIteration) {
      iterate_strategies(on_device);
    } else if (options.algorithm == parity::Algorithm::kProgressMeasures) {
      lift_progress_measures(on_device);
    } else {
      SweepArena<Launcher> arena(on_device, options.uses_worklists);
      parity::run_zielonka(arena);
    }
    return on_device.solution();
  }

 private:
  Launcher launcher_;
  std::string name_ = launcher_.device().info().name;
};

}  // namespace foxhound::gpu
