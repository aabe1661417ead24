// What ends a `go`, and what it reports.
#pragma once

#include <atomic>
#include <chrono>
#include <optional>
#include <vector>

#include "engine/core/move.hpp"
#include "engine/core/score.hpp"

namespace foxhound {

class Tablebase;

namespace go {
class PlayoutDevice;
}

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::milliseconds;

// The first limit reached ends the search. Zero or less means "move now".
struct SearchLimits {
  Clock::time_point start = Clock::now();
  std::optional<Milliseconds> time_left;  // On the clock of the side to move.
  Milliseconds increment{0};
  std::optional<int64_t> moves_to_go;
  std::optional<Milliseconds> move_time;
  Milliseconds overhead{0};  // Comes off the clock and off move_time.
  std::optional<int64_t> depth;
  std::optional<int64_t> nodes;
  std::optional<int64_t> mate;   // Stop on proving a mate in this many moves, for either side.
  std::vector<Move> root_moves;  // Legal moves to choose among. Empty means all.
  int lines = 1;                 // MultiPV.
  bool pruning = true;           // As Selectivity::pruning, for the CPU's threads.
  const Tablebase* tablebase = nullptr;
  int tablebase_men = 7;    // No position with more is looked up.
  int tablebase_depth = 1;  // One with just that many is looked up only this far from the leaves.
  bool tablebase_fifty_moves = true;      // Whether the fifty-move rule turns slow wins into draws.
  go::PlayoutDevice* playouts = nullptr;  // Helps a Monte Carlo search.
};

// Another thread sets these while the search runs.
struct SearchSignals {
  std::atomic<bool> stop{false};
  // While set, no time limit applies. The hard limit counts from when it is cleared.
  std::atomic<bool> pondering{false};
};

struct SearchLine {
  Score score = Score::kDraw;
  Bound bound = Bound::kExact;
  Depth depth = Depth::kZero;
  std::vector<Move> moves;  // Legal, and ends where the game does.

  Move first_move() const { return moves.empty() ? Move::kNone : moves[0]; }
  template <class Lanes>
  void set_moves(const Move* first, int count) {
    moves.assign(first, first + count);
  }
};

struct OffloadCounts {
  uint64_t nodes = 0;
  uint64_t entries_sent = 0;      // From the CPU's table to the device's.
  uint64_t entries_received = 0;  // From the device into the CPU's table.
  uint64_t entries_used = 0;      // Probes where one of those gave the CPU a cut-off or a move.
  Depth depth = Depth::kZero;     // The deepest that a team has completed at the root.
};

struct SearchReport {
  // Best first, never empty. For a finished game, one line with depth zero and no moves.
  std::vector<SearchLine> lines;
  int selective_depth = 0;
  uint64_t nodes = 0;  // The CPU's alone.
  Milliseconds elapsed{0};
  int table_permille = 0;
  std::optional<uint64_t> tablebase_hits;  // If the search had a tablebase.
  std::optional<OffloadCounts> offload;

  uint64_t all_nodes() const { return nodes + (offload ? offload->nodes : 0); }
};

}  // namespace foxhound
