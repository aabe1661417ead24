// Searches so shallow that one thread runs each in its registers. The depth is a template argument,
// so they unroll into plain nested loops on either device.
#pragma once

#include "engine/core/game.hpp"
#include "gpu/runtime/atomics.hpp"

namespace foxhound::gpu {

// The best of what `value_of` gives the mover for each child.
template <Game G, class ValueOf>
FH_HD Score best_child(const G& state, ValueOf value_of) {
  Score best = -Score::kInfinite;
  state.for_each_move([&](Move move) { best = greater(best, value_of(after(state, move))); });
  return best == -Score::kInfinite ? score_of(state.outcome_without_moves(), 0) : best;
}

template <class Evaluator, int kDepth>
struct FullSearch {
  template <Game G>
  FH_HD static Score value(const G& state) {
    if constexpr (kDepth == 0) {
      return Evaluator::evaluate(state);
    } else {
      return best_child(
          state, [](const G& child) { return -FullSearch<Evaluator, kDepth - 1>::value(child); });
    }
  }
};

// Alpha-beta that goes on only from positions in check.
template <class Evaluator, int kDepth>
struct QuiescenceSearch {
  template <Game G>
  FH_HD static Score value(const G& state, Window window = {}) {
    if constexpr (kDepth > 0) {
      if (state.in_check()) {
        return best_child(state, [&](const G& child) {
          if (window.alpha < window.beta) {
            const Window reply{-window.beta, -window.alpha};
            window.alpha = greater(window.alpha,
                                   -QuiescenceSearch<Evaluator, kDepth - 1>::value(child, reply));
          }
          return window.alpha;
        });
      }
    }
    return Evaluator::evaluate(state);
  }
};

// Goes on only from the two children that evaluate best.
template <class Evaluator, int kDepth>
struct SelectiveSearch {
  template <Game G>
  FH_HD static Score value(const G& state) {
    constexpr int kMoveMask = (1 << kMoveBits) - 1;
    uint32_t first = 0;
    uint32_t second = 0;
    state.for_each_move([&](Move move) {
      const uint32_t worth = Score::kInfinite - Evaluator::evaluate(after(state, move));
      const uint32_t rank = worth << kMoveBits | code(move);
      second = greater(second, lesser(first, rank));
      first = greater(first, rank);
    });
    if (first == 0) return score_of(state.outcome_without_moves(), 0);
    Score best = -Score::kInfinite;
    if constexpr (kDepth == 1) {
      best = best + static_cast<int>(first >> kMoveBits);
    } else {
      FH_NO_UNROLL
      for (; first != 0; first = second, second = 0) {
        const G child = after(state, Move(first & kMoveMask));
        best = greater(best, -SelectiveSearch<Evaluator, kDepth - 1>::value(child));
      }
    }
    return best;
  }
};

template <Game G, class Search>
struct SearchEach {
  static constexpr uint32_t kMostThreads = ~0U;

  const G* positions;
  Score* scores;
  uint32_t count;
  uint32_t* taken;

  FH_HD void operator()(uint32_t task) const { scores[task] = Search::value(G(positions[task])); }
};

// Quiescence trees differ too much for nested loops, so a thread takes one node a step, and takes
// another position as soon as it is free.
template <Game G, class Evaluator, int kDepth>
struct SearchEach<G, QuiescenceSearch<Evaluator, kDepth>> {
  static constexpr uint32_t kMostThreads = 1 << 16;

  const G* positions;
  Score* scores;
  uint32_t count;
  uint32_t* taken;

  FH_HD void operator()(uint32_t /*thread*/) const {
    Node line[kDepth];
    int height = 0;
    uint32_t task = 0;
    FH_NO_UNROLL
    while (height > 0 || (task = fetch_add(*taken, 1)) < count) {
      Node next = height > 0 ? line[height - 1].take_child() : Node{positions[task], {}, 0};
      const bool goes_on = height < kDepth && next.state.in_check();
      next.moves_left = goes_on ? count_moves(next.state) : 0;
      if (next.moves_left > 0) {
        line[height++] = next;
        continue;
      }
      Score value = goes_on ? score_of(next.state.outcome_without_moves(), 0)
                            : Evaluator::evaluate(next.state);
      for (; height > 0; --height) {
        Node& node = line[height - 1];
        value = node.window.alpha = greater(node.window.alpha, -value);
        if (node.moves_left > 0 && node.window.alpha < node.window.beta) break;
      }
      if (height == 0) scores[task] = value;
    }
  }

 private:
  struct Node {
    G state;
    Window window;
    int moves_left;
    int moves_tried = 0;

    FH_HD Node take_child() {
      Move chosen = Move::kNone;
      int place = 0;
      const int wanted = moves_tried++;
      G(state).for_each_move([&](Move move) { chosen = place++ == wanted ? move : chosen; });
      --moves_left;
      return {after(state, chosen), {-window.beta, -window.alpha}, 0};
    }
  };
};

}  // namespace foxhound::gpu
