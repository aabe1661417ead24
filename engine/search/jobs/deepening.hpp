// Iterative deepening with aspiration windows: for a job on either device, and each line of a `go`.
#pragma once

#include "engine/search/node/frame.hpp"

namespace foxhound {

// One depth's window: a narrow one around the last score, widened until it holds.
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
    step_ = lesser(step_ + step_ * 5 / 8, 2 * points(Score::kInfinite));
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

// Takes a `Line` (a JobResult or a SearchLine) from one depth to another. The caller runs each
// search that this sets the stack up for, and decides by its own limits whether to go deeper.
template <class Lanes, class Stack, class Line>
class Deepening {
 public:
  FH_HD void start(Depth depth, Window outer, const Line& line, Stack& stack, Tuned tuned) {
    // With no line yet there is no score to expect, and the window is whole.
    const Score expected = line.first_move() != Move::kNone ? line.score : outer.beta;
    search(Aspiration(depth, expected, outer, tuned), depth, line, stack);
  }

  // After a search of the root. True if the depth is complete; otherwise there is another to run.
  FH_HD bool completes(bool prunes, Line& line, Stack& stack) {
    Aspiration next = aspiration_;
    const Score score = stack.cursor.value;
    const Bound bound = bound_of(score, next.window());
    const bool is_accepted = next.accepts(score);
    if (is_accepted || bound == Bound::kLower) take(score, bound, line, stack);
    if (is_accepted) {
      Lanes::once([&] { line.depth = next.depth(); });
    } else {
      search(next, next.search_depth(prunes), line, stack);
    }
    return is_accepted;
  }

  // The same search, for another stack.
  FH_HD void set_up(bool prunes, const Line& line, Stack& stack) const {
    stack.template start<Lanes>(aspiration_.search_depth(prunes), window(), line.first_move());
  }

  FH_HD Depth depth() const { return aspiration_.depth(); }
  FH_HD Window window() const { return aspiration_.window(); }

  FH_HD static void take(Score score, Bound bound, Line& line, const Stack& stack) {
    line.template set_moves<Lanes>(stack.lines[0], stack.at(0).line_length);
    Lanes::once([&] {
      line.score = score;
      line.bound = bound;
    });
  }

 private:
  FH_HD void search(const Aspiration& aspiration, Depth depth, const Line& line, Stack& stack) {
    Lanes::once([&] { aspiration_ = aspiration; });
    stack.template start<Lanes>(depth, aspiration.window(), line.first_move());
  }

  Aspiration aspiration_;
};

}  // namespace foxhound
