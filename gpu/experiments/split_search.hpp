// Alpha-beta on the empty 4×4×4 cube, split among threads four plies down.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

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

// The subtrees of one launch: at each top ply, a range of the moves in their order.
struct Wave {
  static constexpr int kPlies = 4;

  int first[kPlies];
  int count[kPlies];

  uint32_t subtrees() const {
    return std::accumulate(count, count + kPlies, 1U, std::multiplies());
  }

  static Wave of_all(int moves) {
    Wave wave{};
    for (int ply = 0; ply < kPlies; ++ply) wave.count[ply] = moves - ply;
    return wave;
  }

  // In the order that gives bounds soonest. Lines that leave the first one deepest go first, and
  // where one move should refute a line, its replies go a few at a time.
  static std::vector<Wave> in_turn(int moves) {
    std::vector<Wave> waves;
    for (int fork = kPlies - 1; fork >= 0; --fork) {
      Wave wave = of_all(moves);
      std::fill_n(wave.count, fork, 1);
      wave.first[fork] = fork == kPlies - 1 ? 0 : 1;
      wave.count[fork] -= wave.first[fork];
      wave.widen_from(fork + 1, waves);
    }
    return waves;
  }

 private:
  void widen_from(int ply, std::vector<Wave>& waves) const {
    if (ply >= kPlies) return waves.push_back(*this);
    for (int start = 0, end = 1; start < count[ply]; start = end, end *= 4) {
      Wave part = *this;
      part.first[ply] = start;
      part.count[ply] = lesser(end, count[ply]) - start;
      part.widen_from(ply + 2, waves);
    }
  }
};

struct SplitSearch {
  static constexpr int kTopPlies = Wave::kPlies;
  static constexpr int kThreadPlies = 2;

  TopNode* levels[kTopPlies];
  const CellOrder* order;
  bool shares_bounds;
  Wave wave;

  FH_HD void operator()(uint32_t subtree) const {
    int choices[kTopPlies];
    for (int ply = kTopPlies - 1; ply >= 0; subtree /= wave.count[ply--])
      choices[ply] = wave.first[ply] + static_cast<int>(subtree % wave.count[ply]);
    uint32_t nodes[kTopPlies] = {};
    for (int ply = 0; ply + 1 < kTopPlies; ++ply)
      nodes[ply + 1] = nodes[ply] * (order->count - ply) + choices[ply];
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
