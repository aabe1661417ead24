// A UCT tree with RAVE, which any number of threads may grow at once.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "engine/core/drawing_keys.hpp"
#include "engine/mcts/playout.hpp"
#include "engine/mcts/priors.hpp"
#include "engine/search/jobs/limits.hpp"

namespace foxhound::go {

// A depth stands for this many playouts.
inline constexpr int kDeepestTree = 22;
constexpr uint64_t playouts_for_depth(int64_t depth) {
  return uint64_t{16} << clamped<int64_t>(depth, 0, kDeepestTree);
}

// The chance of winning that a Monte Carlo score stands for.
double win_chance(Score score);

// A move at the root, for a front end that draws them on the board.
struct Candidate {
  std::vector<Move> moves;
  uint32_t visits;
  double chance;
  double prior;  // Its share of what the root's moves were credited with at first.
};

class Tree {
 public:
  // A way from the root to a leaf, and the playout that it waits for.
  struct Descent {
    std::vector<uint32_t> nodes;
    int komi_halves = 0;              // For the side to move at the leaf.
    std::optional<int> final_halves;  // Its lead, if the game ends there.
  };

  // The root is not over. It keeps to `root_moves` unless that is empty, and avoids the boards of
  // `repeats` unless it must. The tree stops growing at `bytes`, which it touches as needed.
  Tree(const Position& root, std::span<const Move> root_moves, const DrawingKeys& repeats,
       size_t bytes);

  // Until `learn`, the descent counts as lost, which steers others elsewhere.
  PlayoutStart descend(Descent& descent);
  void learn(const Descent& descent, const PlayoutEnd& end);

  uint64_t playouts() const { return begun_; }
  int permille_full() const;
  int longest_line() const { return longest_line_; }

  // The most tried first.
  std::vector<SearchLine> best_lines(size_t count) const;
  // The same moves, less those never tried.
  std::vector<Candidate> candidates(size_t count) const;
  // How many more playouts the best move has had than the next.
  uint64_t best_margin() const;

 private:
  // Racing updates may lose a count, which does no harm. Wins are for the side that made the move.
  struct Node {
    uint32_t games;
    uint32_t wins;  // In kWinUnits, as are all wins.
    uint32_t rave_games;
    uint32_t rave_wins;
    uint32_t first_child;  // Zero while it is a leaf.
    uint16_t child_count;
    int16_t point;
    uint16_t prior_games;
    uint16_t prior_wins;
  };

  std::span<Node> children_of(Node& node) const;
  void expand(Node& node, std::span<const Prior> priors);
  Node& most_promising_child(Node& node) const;
  std::vector<Node*> children_by_games(Node& node, size_t count) const;
  Candidate candidate_at(Node* node) const;

  Position root_;
  size_t capacity_;
  std::unique_ptr<Node[]> nodes_;
  std::atomic<size_t> used_{1};
  std::atomic<uint64_t> begun_{0};
  std::atomic<int> longest_line_{0};
};

}  // namespace foxhound::go
