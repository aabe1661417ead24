// Takes a job through its depths to a result, the same on both devices.
#pragma once

#include "engine/search/jobs/deepening.hpp"
#include "engine/search/jobs/job.hpp"

namespace foxhound {

// Static jobs run as minimax to depth zero.
FH_HD bool uses_minimax(const Job& job) {
  return job.kind == JobKind::kStatic || job.kind == JobKind::kMinimax;
}

// A private job's table and history depend on its limits alone, so that its result does too.
struct PrivateSizes {
  uint32_t buckets;
  uint32_t continuation;

  FH_HD static PrivateSizes of(const Job& job) {
    constexpr int kLeastBits = 8;
    constexpr int kMostBits = 20;
    if (job.kind != JobKind::kSelective) return {16, 16};
    const uint64_t nodes =
        lesser(lesser(job.node_limit, job.soft_node_limit), uint64_t{1} << kMostBits);
    const int by_nodes = highest_bit(static_cast<uint32_t>(nodes | 1));
    const int for_series = job.series.exists() ? 2 : 0;
    const int bits = clamped(lesser(by_nodes, plies(job.depth) + 6) + for_series, int{kLeastBits},
                             int{kMostBits});
    return {(1U << bits) / TableBucket::kSlots,
            lesser(8U << bits, uint32_t{History::kFullContinuation})};
  }
};

// Lives in memory beside the stack. The caller runs the search that the stack has been set up
// for, and reports back with `advance`.
template <class Lanes, class Stack>
struct JobProgress {
  JobResult result;
  Deepening<Lanes, Stack, JobResult> deepening;

  FH_HD void begin(const Job& job, Stack& stack, Tuned tuned) {
    stack.template reset<Lanes>(kJobMaxPly);
    Lanes::for_each(job.drawing_keys.count,
                    [&](int i) { stack.drawing_keys.keys[i] = job.drawing_keys.keys[i]; });
    Lanes::once([&] {
      stack.drawing_keys.count = job.drawing_keys.count;
      result.id = job.id;
      result.nodes = 1;
      result.score = Score::kDraw;
      result.depth = Depth::kZero;
      result.bound = Bound::kNone;
      result.is_final = true;
      result.line_length = 0;
    });
    const Depth first = job.kind == JobKind::kMinimax
                            ? last_depth(job)
                            : Depth(job.kind == JobKind::kSelective ? 1 : 0);
    deepening.start(first, job.window, result, stack, tuned);
  }

  // How many nodes the search may enter before it next reports, at most `wanted`.
  FH_HD int budget(const Job& job, int wanted) const {
    if (job.kind != JobKind::kSelective) return wanted;
    return static_cast<int>(lesser(node_limit(job) - result.nodes, static_cast<uint64_t>(wanted)));
  }

  // True when the result is complete. `prunes` is the game's style.
  FH_HD bool advance(int nodes, bool root_is_done, bool prunes, const Job& job, Stack& stack,
                     Tuned tuned) {
    Lanes::once([&] { result.nodes += nodes; });
    if (root_is_done && after_root(prunes && job.selectivity.pruning, job, stack, tuned))
      return true;
    if (job.kind != JobKind::kSelective || result.nodes < node_limit(job)) return false;
    // A root move that has already beaten the window is the best knowledge there is.
    if (stack.at(0).line_length > 0) deepening.take(stack.line_score, Bound::kLower, result, stack);
    if (result.line_length == 0 && result.depth == Depth::kZero) {
      Lanes::once([&] {
        result.line[0] = stack.at(0).frame.move;
        result.line_length = 1;
      });
    }
    return true;
  }

  // Goes on from a depth that a team-mate has completed. True if that was the last.
  FH_HD bool adopt(Depth depth, Score score, Move move, const Job& job, Stack& stack, Tuned tuned) {
    Lanes::once([&] {
      result.depth = depth;
      result.score = score;
      result.bound = bound_of(score, job.window);
      result.line[0] = move;
      result.line_length = move == Move::kNone ? 0 : 1;
    });
    return after_depth(job, stack, tuned);
  }

 private:
  FH_HD static Depth last_depth(const Job& job) { return lesser(job.depth, Depth{kJobMaxDepth}); }

  // Depth 1 is worth finishing, unless a board full of captures makes it endless.
  FH_HD uint64_t node_limit(const Job& job) const {
    constexpr uint64_t kFirstDepthNodes = 1 << 16;
    return result.depth > Depth::kZero ? job.node_limit
                                       : greater(job.node_limit, uint64_t{kFirstDepthNodes});
  }

  FH_HD bool after_root(bool prunes, const Job& job, Stack& stack, Tuned tuned) {
    if (!deepening.completes(prunes, result, stack)) return false;
    const bool has_moved = result.nodes > 1;
    if (job.kind == JobKind::kSelective && has_moved) return after_depth(job, stack, tuned);
    Lanes::once([&] {
      if (!has_moved) result.depth = Depth::kZero;
      if (uses_minimax(job)) result.bound = Bound::kExact;
    });
    return true;
  }

  FH_HD bool after_depth(const Job& job, Stack& stack, Tuned tuned) {
    if (result.depth >= last_depth(job) || result.nodes >= job.soft_node_limit) return true;
    const Depth next = lesser(result.depth + 1 + job.lead, last_depth(job));
    deepening.start(next, job.window, result, stack, tuned);
    return false;
  }
};

}  // namespace foxhound
