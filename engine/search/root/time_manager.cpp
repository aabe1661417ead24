#include "engine/search/root/time_manager.hpp"

#include <algorithm>
#include <cmath>

namespace foxhound {
namespace {

// A year is as good as for ever, and keeps the arithmetic from overflowing.
TimeManager::Duration bounded_time(Milliseconds time) {
  return std::clamp<Milliseconds>(time, Milliseconds(0), std::chrono::hours(24 * 365));
}

// From 0 to 1. A game that keeps no count is paced as an early middle game throughout.
double lateness(std::optional<int64_t> move_number) {
  return 1 - std::exp(-static_cast<double>(move_number.value_or(12)) / 30);
}

}  // namespace

TimeManager::TimeManager(const SearchLimits& limits, Tuned tuned,
                         std::optional<int64_t> move_number)
    : tuned_(tuned) {
  const auto less_overhead = [&](Milliseconds time) {
    return std::max(bounded_time(time) - bounded_time(limits.overhead), Duration(0));
  };
  if (limits.time_left) {
    const Duration left = less_overhead(*limits.time_left);
    const Duration increment = bounded_time(limits.increment);
    Duration most = left * tuned.time_hard_share() / 100;
    if (limits.moves_to_go.value_or(0) > 0) {
      const int64_t moves = std::min<int64_t>(*limits.moves_to_go, 40);
      most = std::max(most, left * 8 / 10 / moves);
      usual_ = std::min((left / moves + increment) * 7 / 10, most * 2 / 3);
    } else {
      // Time is worth most in the middle game, so that is paid for with later moves' increments.
      const Duration budget = left + increment * tuned.time_increments_ahead();
      const auto permille = std::lround(
          std::lerp(tuned.time_first_share(), tuned.time_last_share(), lateness(move_number)));
      // The quarter keeps a few increments on the clock, against lag and for a hard move.
      usual_ = std::min(budget * permille / 1000, left / 4);
    }
    hard_ = std::min(*usual_ * 5, most);
  }
  if (limits.move_time)
    hard_ = std::min(hard_.value_or(Duration::max()), less_overhead(*limits.move_time));
}

std::optional<TimeManager::Duration> TimeManager::soft_limit(
    const MoveDifficulty& difficulty) const {
  if (!usual_) return std::nullopt;
  const double by_stability =
      1 + (5 - std::min(difficulty.stable_depths, 8)) * tuned_.time_by_stability() / 1000.0;
  const double by_score =
      1 + std::clamp(difficulty.score_drop, -5, 16) * tuned_.time_by_score() / 1000.0;
  const double by_nodes = 1 + (0.62 - difficulty.best_move_share) * tuned_.time_by_nodes() / 100;
  return std::chrono::duration_cast<Duration>(*usual_ * (by_stability * by_score * by_nodes));
}

}  // namespace foxhound
