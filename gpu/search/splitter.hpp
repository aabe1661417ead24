#pragma once

#include "gpu/search/layout.hpp"

namespace foxhound::gpu {

// Balances minimax jobs, for a service warp. While the device is short of work it spills a job's
// children to a queue, from which any block refills its idle warps. One lane runs all of this.
template <Game G>
class Splitter {
 public:
  FH_HD Splitter(const KernelArgs& args, int block_number)
      : args_(args), queue_(*args.split_queue), block_number_(block_number) {}

  // True if the job's children are now queued in its place.
  FH_COLD bool try_split(const Submission& submission) const {
    constexpr Depth kShallowestSplit{3};
    const Job& job = submission.job;
    if (job.kind != JobKind::kMinimax || job.depth < kShallowestSplit ||
        job.drawing_keys.is_full() || !is_short_of_work())
      return false;
    const G state = job.state.as<G>();
    const int children = count_moves(state);
    const int number = children == 0 ? 0 : free_split();
    if (number == 0) return false;
    Split& split = args_.splits[number - 1];
    split = {submission, 1, 0, children, 1};
    fence_device();
    uint32_t position = fetch_add(queue_.written, children);
    state.for_each_move([&](Move move) {
      store_through(queue_.children[position++ % SplitQueue::kSize], number << 16 | code(move));
    });
    fetch_add(queue_.available, children);
    fetch_add(args_.globals->totals.nodes, 1);
    return true;
  }

  FH_HD bool has_children() const { return load_fresh(queue_.available) > 0; }

  // False if there is none. A child that `is_drawn` where it stands needs no search.
  FH_COLD bool take_child(Submission& submission, bool& is_drawn) const {
    if (fetch_add(queue_.available, -1) <= 0) {
      fetch_add(queue_.available, 1);
      return false;
    }
    uint32_t& slot = queue_.children[fetch_add(queue_.read, 1) % SplitQueue::kSize];
    uint32_t child = 0;
    while (child == 0) child = exchange(slot, 0);  // Its writer is a few instructions away.
    fence_device();
    submission = args_.splits[(child >> 16) - 1].submission;
    submission.origin.split = static_cast<uint16_t>(child >> 16);
    submission.origin.move = static_cast<uint16_t>(child);
    Job& job = submission.job;
    G state = job.state.as<G>();
    job.depth = lesser(job.depth, Depth{kJobMaxDepth}) - 1;
    if constexpr (HasDrawRules<G>) job.drawing_keys.add(short_key(state.key()));
    state.play(Move(submission.origin.move));
    job.state = PackedState::of(state);
    is_drawn = false;
    if constexpr (HasDrawRules<G>) {
      is_drawn = (state.is_drawn_by_rule() || job.drawing_keys.contains(short_key(state.key()))) &&
                 count_moves(state) > 0;
    }
    return true;
  }

  // Adds a subtree's result to its parent, and so on up. True when that completes the host's
  // job, whose report `report` then is.
  FH_COLD bool fold(Report& report) const {
    constexpr int kScoreBias = 1 << 15;
    JobResult& result = report.result;
    while (report.origin.split != 0) {
      Split& split = args_.splits[report.origin.split - 1];
      const int score = points(seen_from_earlier(-result.score, 1));
      fetch_max(split.best, static_cast<uint32_t>(score + kScoreBias) << 16 | report.origin.move);
      fetch_add(split.nodes, result.nodes);
      fence_device();
      if (fetch_add(split.children_left, -1) != 1) return false;
      fence_device();
      result.id = split.submission.job.id;
      result.nodes = split.nodes;
      result.score = Score(static_cast<int>(split.best >> 16) - kScoreBias);
      result.depth = lesser(split.submission.job.depth, Depth{kJobMaxDepth});
      result.bound = Bound::kExact;
      result.is_final = true;
      result.line_length = 1;
      result.line[0] = Move(split.best & 0xFFFF);
      report.origin = split.submission.origin;
      fence_device();
      store_through(split.is_in_use, 0);
    }
    return true;
  }

 private:
  FH_HD bool is_short_of_work() const {
    const Globals& globals = *args_.globals;
    const auto unclaimed = static_cast<int>(load_fresh(globals.orders.submissions_issued) -
                                            load_fresh(globals.submissions_claimed));
    return load_fresh(queue_.available) + greater(unclaimed, 0) < args_.warp_count();
  }

  // Counted from one; zero if the block has none left.
  FH_HD int free_split() const {
    const int first = block_number_ * SplitQueue::kSplitsPerBlock;
    for (int i = first; i < first + SplitQueue::kSplitsPerBlock; ++i) {
      if (load_fresh(args_.splits[i].is_in_use) == 0) return i + 1;
    }
    return 0;
  }

  const KernelArgs& args_;
  SplitQueue& queue_;
  int block_number_;
};

}  // namespace foxhound::gpu
