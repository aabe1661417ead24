#pragma once

#include "engine/search/jobs/limits.hpp"

namespace foxhound {

// How much of the time a card works for this process, judged by the pauses in a team's node count.
// Processes that share a card take turns of some milliseconds.
class CardShare {
 public:
  using Seconds = std::chrono::duration<double>;

  // Whether a search of this length gains from a team that needs `least` on a card of its own.
  bool repays(Seconds length, Seconds least) {
    // Turns cost more than their share of the time, as the two sides hear from each other late.
    if (length * share() * share() >= least) return true;
    // The others may have left meanwhile, and only another try can tell.
    paused_ *= kKeptBySittingOut;
    return false;
  }

  void begin_search(Clock::time_point now) {
    const double kept = kRemembered / watched_;
    watched_ *= kept;
    paused_ *= kept;
    last_look_ = last_change_ = now;
    nodes_ = 0;
  }

  // Call often while the team has work.
  void note(uint64_t nodes, Clock::time_point now) {
    watched_ += now - last_look_;
    if (nodes != nodes_) {
      nodes_ = nodes;
      last_change_ = now;
    } else if (now - last_change_ > kLeastPause) {
      const bool is_counted = last_look_ - last_change_ > kLeastPause;
      paused_ += now - (is_counted ? last_look_ : last_change_);
    }
    last_look_ = now;
  }

  double share() const { return 1 - paused_ / watched_; }

 private:
  static constexpr Seconds kLeastPause{0.001};
  static constexpr Seconds kRemembered{0.01};  // The weight of all earlier searches.
  static constexpr double kKeptBySittingOut = 0.99;

  Seconds watched_ = kRemembered;
  Seconds paused_{};
  Clock::time_point last_look_;
  Clock::time_point last_change_;
  uint64_t nodes_ = 0;
};

}  // namespace foxhound
