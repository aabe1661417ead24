// Strategy iteration. Even may stop the play at any vertex, and starts by stopping everywhere. A
// vertex's value counts the priorities on Odd's best way to a stop, and is endless if there is
// none. Each switch is strictly better, so every cycle that Even allows is one that it wins.
#pragma once

#include "engine/parity/sweep_game.hpp"

namespace foxhound::parity {

// A value is `width` numbers, compared from the first: one if it is endless, and then the count of
// each priority from the highest down, negated for odd ones.
struct Valuation {
  GameView game;
  uint32_t width;
  const int32_t* values;
  int32_t* next_values;

  FH_HD const int32_t* value_of(Vertex vertex) const { return values + size_t{width} * vertex; }
  FH_HD bool goes_on(Vertex vertex) const { return game.winners[vertex] == 0; }

  FH_HD bool is_below(Vertex one, Vertex other) const {
    const int32_t* a = value_of(one);
    const int32_t* b = value_of(other);
    for (uint32_t i = 0; i < width; ++i) {
      if (a[i] != b[i]) return a[i] < b[i];
    }
    return false;
  }

  // For its owner. It changes from `best` only for a strictly better one.
  FH_HD Vertex best_successor(Vertex vertex, Vertex best) const {
    for (uint32_t edge = game.starts[vertex]; edge < game.starts[vertex + 1]; ++edge) {
      const Vertex next = game.ends[edge];
      if (game.owners[vertex] == 0 ? is_below(best, next) : is_below(next, best)) best = next;
    }
    return best;
  }

  FH_HD int32_t part_through(Vertex vertex, Vertex next, uint32_t i) const {
    const int32_t* value = value_of(next);
    const uint32_t priority = game.priorities[vertex];
    if (value[0] != 0 || i != width - 1 - priority) return value[i];
    return value[i] + (priority % 2 == 0 ? 1 : -1);
  }
};

struct ResetValues : Valuation {
  FH_HD void operator()(Vertex vertex) const {
    for (uint32_t i = 0; i < width; ++i)
      next_values[size_t{width} * vertex + i] = i == 0 && goes_on(vertex) ? 1 : 0;
  }
};

// One round of Bellman and Ford's shortest paths.
struct LowerValues : Valuation {
  FH_HD void operator()(Vertex vertex) const {
    Vertex next = game.moves[vertex];
    if (goes_on(vertex) && game.owners[vertex] == 1) next = best_successor(vertex, next);
    bool has_changed = false;
    for (uint32_t i = 0; i < width; ++i) {
      const int32_t part = goes_on(vertex) ? part_through(vertex, next, i) : 0;
      has_changed |= part != value_of(vertex)[i];
      next_values[size_t{width} * vertex + i] = part;
    }
    if (has_changed) game.note_change();
  }
};

struct ImproveStrategy : Valuation {
  FH_HD void operator()(Vertex vertex) const {
    const Vertex old = goes_on(vertex) ? game.moves[vertex] : game.ends[game.starts[vertex]];
    const Vertex best = best_successor(vertex, old);
    game.moves[vertex] = best;
    if (goes_on(vertex)) {
      if (best != old && game.owners[vertex] == 0) game.note_change();
      return;
    }
    uint32_t i = 0;
    while (i + 1 < width && part_through(vertex, best, i) == 0) ++i;
    if (part_through(vertex, best, i) <= 0) return;
    game.winners[vertex] = 0;
    game.note_change();
  }
};

struct NameWinners : Valuation {
  FH_HD void operator()(Vertex vertex) const {
    game.winners[vertex] = value_of(vertex)[0] != 0 ? 0 : 1;
  }
};

template <class Sweeps>
void iterate_strategies(Sweeps& game) {
  const uint32_t width = game.priority_count() + 1;
  typename Sweeps::template Array<int32_t> values(game.device(),
                                                  size_t{width} * game.game().size());
  typename Sweeps::template Array<int32_t> next(game.device(), values.size());
  const auto valuation = [&] { return Valuation{game.view(), width, values.data(), next.data()}; };
  values.zero();
  while (game.ask(ImproveStrategy{valuation()}).count != 0) {
    game.sweep(ResetValues{valuation()});
    do {
      std::swap(values, next);
    } while (game.ask(LowerValues{valuation()}).count != 0);
  }
  game.sweep(NameWinners{valuation()});
}

}  // namespace foxhound::parity
