// Alpha-beta on the empty 4×4×4 cube, split among threads four plies down.
#pragma once

#include "eval/cube/evaluator.hpp"
#include "gpu/runtime/atomics.hpp"

namespace foxhound::gpu {

using Qubic = cube::Position<4>;

// The cells that may be played, likeliest first.
struct CellOrder {
  int count;
  uint8_t cells[Qubic::kCellCount];

  explicit CellOrder(int most) : count(most), cells{} {
    int place = 0;
    for (int lines = 7; lines > 0; --lines) {
      for (int cell = 0; cell < Qubic::kCellCount; ++cell) {
        if (cube::Lines<4>::through(cell) == lines) cells[place++] = static_cast<uint8_t>(cell);
      }
    }
  }
};

// No game ends within the six plies that are searched.
template <int kDepth>
FH_HD Score cube_alpha_beta(const Qubic& state, const CellOrder& order, Window window) {
  if constexpr (kDepth == 0) {
    return clamped(cube::Evaluator::evaluate(state), window.alpha, window.beta);
  } else {
    FH_NO_UNROLL
    for (int i = 0; i < order.count && window.alpha < window.beta; ++i) {
      const Move move = cube::make_move(order.cells[i]);
      if (!state.is_legal(move)) continue;
      window.alpha =
          -cube_alpha_beta<kDepth - 1>(after(state, move), order, {-window.beta, -window.alpha});
    }
    return window.alpha;
  }
}

// Zero stands for a node of which nothing is known.
struct TopNode {
  int32_t best_above_least;
  int32_t finished_children;
};

struct SplitSearch {
  static constexpr int kTopPlies = 4;
  static constexpr int kThreadPlies = 2;
  // Bounds come soonest if the subtrees that perfect ordering would need go first.
  static constexpr int kWaves = 4;

  TopNode* levels[kTopPlies];
  const CellOrder* order;
  bool shares_bounds;
  int wave;

  FH_HD void operator()(uint32_t subtree) const {
    uint32_t nodes[kTopPlies];
    int choices[kTopPlies];
    for (int ply = kTopPlies - 1; ply >= 0; --ply) {
      const uint32_t width = order->count - ply;
      choices[ply] = static_cast<int>(subtree % width);
      nodes[ply] = subtree /= width;
    }
    if (shares_bounds && wave_of(choices) != wave) return;
    Window window;
    for (int ply = 0; ply < kTopPlies && shares_bounds; ++ply)
      window = {-window.beta, -greater(window.alpha, best_of(levels[ply][nodes[ply]]))};
    Score value = window.alpha;
    if (window.alpha < window.beta)
      value = cube_alpha_beta<kThreadPlies>(position_after(choices), *order, window);
    for (int ply = kTopPlies - 1; ply >= 0; --ply) {
      TopNode& node = levels[ply][nodes[ply]];
      fetch_max(node.best_above_least, -value - -Score::kInfinite);
      fence_device();
      if (fetch_add(node.finished_children, 1) + 1 < order->count - ply) return;
      fence_device();
      value = best_of(node);
    }
  }

  FH_HD static Score best_of(const TopNode& node) {
    return -Score::kInfinite + load_fresh(node.best_above_least);
  }

 private:
  FH_HD static int wave_of(const int (&choices)[kTopPlies]) {
    const int latest = lesser(greater(choices[0], choices[2]), greater(choices[1], choices[3]));
    return latest == 0 ? 0 : latest < 4 ? 1 : latest < 16 ? 2 : 3;
  }

  FH_HD Qubic position_after(const int (&choices)[kTopPlies]) const {
    Qubic state;
    uint64_t unused = ~uint64_t{0};
    for (const int choice : choices) {
      uint64_t later = unused;
      for (int i = 0; i < choice; ++i) later &= later - 1;
      unused ^= later & -later;
      state.play(cube::make_move(order->cells[lowest_bit(later)]));
    }
    return state;
  }
};

}  // namespace foxhound::gpu
