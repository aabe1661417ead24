#pragma once

#include <algorithm>

#include "engine/search/jobs/limits.hpp"
#include "engine/search/node/tunables.hpp"

namespace foxhound {

// What the last completed depth suggests about how hard the move is.
struct MoveDifficulty {
  int stable_depths = 0;         // How long the best move has stayed the same.
  int score_drop = 0;            // Since the depth before.
  double best_move_share = 0.5;  // Of all nodes.

  // From the best lines of two depths in a row. Before the first, `previous` has no moves.
  void update(const SearchLine& previous, const SearchLine& best, double share) {
    stable_depths = previous.first_move() == best.first_move() ? stable_depths + 1 : 0;
    score_drop = previous.moves.empty() ? 0 : previous.score - best.score;
    best_move_share = share;
  }
};

// Turns a clock into two limits: past the soft one no new depth starts, and at the hard one the
// search stops.
class TimeManager {
 public:
  using Duration = std::chrono::microseconds;

  TimeManager(const SearchLimits& limits, Tuned tuned, std::optional<int64_t> move_number);

  std::optional<Duration> hard_limit() const { return hard_; }
  // What the search is likely to take; nothing without a limit on time.
  std::optional<Duration> expected() const { return usual_ ? std::min(usual_, hard_) : hard_; }
  // Only a running clock gives one: a fixed move time is used in full.
  std::optional<Duration> soft_limit(const MoveDifficulty& difficulty) const;

 private:
  Tuned tuned_;
  std::optional<Duration> usual_;
  std::optional<Duration> hard_;
};

}  // namespace foxhound
