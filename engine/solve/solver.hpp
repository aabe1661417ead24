// Exact values of positions.
#pragma once

#include <optional>

#include "engine/core/packed_state.hpp"

namespace foxhound {

struct ValueRange {
  int lowest;
  int highest;
};

// For the side to move. It depends on the position alone, and not on what was solved before.
struct Solution {
  Outcome outcome = Outcome::kDraw;
  Move best = Move::kNone;     // None in a finished game.
  std::optional<int> score{};  // In the game's customary measure.
  std::optional<int> plies{};  // To the end, if the winner hurries and the loser delays.
};

// For one thread. It keeps its table from one position to the next.
class Solver {
 public:
  virtual ~Solver() = default;

  // Both throw InputError if the position is beyond it. Any thread may call the first.
  virtual void check(const PackedState& /*state*/) const {}
  virtual Solution solve(const PackedState& state) = 0;

  uint64_t nodes() const { return nodes_; }

 protected:
  uint64_t nodes_ = 0;
};

}  // namespace foxhound
