#pragma once

#include "engine/core/score.hpp"
#include "engine/search/node/tunables.hpp"

namespace foxhound {

// One depth of iterative deepening: a narrow window around the last score, widened until it holds.
class Aspiration {
 public:
  Aspiration() = default;

  // The window never grows past `outer`.
  FH_HD Aspiration(Depth depth, Score expected, Window outer, Tuned tuned)
      : depth_(depth),
        window_(outer),
        outer_(outer),
        step_(tuned.aspiration_window()),
        fail_highs_(0) {
    if (depth < kFirstDepth || is_proven(expected)) return;
    if (expected <= outer.alpha || expected >= outer.beta) return;
    step_ += magnitude(points(expected)) / 32;
    window_ = {greater(expected - step_, outer.alpha), lesser(expected + step_, outer.beta)};
  }

  FH_HD Depth depth() const { return depth_; }
  FH_HD Window window() const { return window_; }

  // A move that has failed high needs only confirming, so a pruning search retries shallower.
  FH_HD Depth search_depth(bool prunes) const {
    return prunes ? greater(depth_ - lesser(fail_highs_, 3), Depth(1)) : depth_;
  }

  // False if `score` calls for another search, with the window now widened.
  FH_HD bool accepts(Score score) {
    if (score <= window_.alpha && window_.alpha > outer_.alpha) {
      window_.beta = window_.alpha + greater((window_.beta - window_.alpha) / 2, 1);
      window_.alpha = greater(score - step_, outer_.alpha);
      fail_highs_ = 0;
    } else if (score >= window_.beta && window_.beta < outer_.beta) {
      window_.beta = lesser(score + step_, outer_.beta);
      fail_highs_ = is_proven(score) ? 0 : fail_highs_ + 1;
    } else {
      return true;
    }
    step_ = lesser(step_ + step_ / 2, 2 * points(Score::kInfinite));
    return false;
  }

 private:
  static constexpr Depth kFirstDepth{4};

  Depth depth_;
  Window window_;
  Window outer_;
  int step_;
  int fail_highs_;
};

}  // namespace foxhound
