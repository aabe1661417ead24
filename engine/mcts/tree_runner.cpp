#include "engine/mcts/tree_search.hpp"

#include <algorithm>
#include <list>
#include <thread>

#include "engine/mcts/tree.hpp"
#include "engine/search/jobs/job_queue.hpp"

namespace foxhound::go {
namespace {

class TreeJob {
 public:
  TreeJob(const Rules& rules, const Job& job)
      : id_(job.id),
        wanted_(greater<uint64_t>(
            std::min({job.node_limit, job.soft_node_limit, playouts_for_depth(plies(job.depth))}),
            1)),
        tree_(job.state.as<Position>(), job.root_moves.allowed_in(rules, job.state),
              job.drawing_keys, lesser<uint64_t>(wanted_ * kBytesPerPlayout, kMostBytes)) {}

  void add_starts(std::vector<PlayoutStart>& starts) {
    descents_.resize(lesser<uint64_t>(wanted_ - tree_.playouts(), kPlayoutsARound));
    for (Tree::Descent& descent : descents_) starts.push_back(tree_.descend(descent));
  }

  void take_ends(std::span<const PlayoutEnd>& ends) {
    for (size_t i = 0; i < descents_.size(); ++i) tree_.learn(descents_[i], ends[i]);
    ends = ends.subspan(descents_.size());
  }

  bool is_done() const { return tree_.playouts() == wanted_; }

  JobResult result() const {
    const SearchLine line = tree_.best_lines(1).front();
    JobResult result{id_,
                     wanted_,
                     line.score,
                     line.depth,
                     Bound::kExact,
                     true,
                     static_cast<uint16_t>(line.moves.size()),
                     {}};
    std::ranges::copy(line.moves, result.line);
    return result;
  }

 private:
  static constexpr uint64_t kPlayoutsARound = 8;
  static constexpr uint64_t kBytesPerPlayout = 2048;
  static constexpr uint64_t kMostBytes = 64 << 20;

  uint64_t id_;
  uint64_t wanted_;
  Tree tree_;
  std::vector<Tree::Descent> descents_;
};

class TreeRunner final : public JobQueue {
 public:
  TreeRunner(const GameModule& game, std::vector<std::unique_ptr<PlayoutDevice>> devices,
             size_t trees_at_once)
      : game_(game), devices_(std::move(devices)), trees_at_once_(trees_at_once) {
    for (const auto& device : devices_)
      threads_.emplace_back([this, &device](std::stop_token stop) { work(*device, stop); });
  }

  size_t appetite() const override { return (trees_at_once_ + 1) * threads_.size(); }

 private:
  void work(PlayoutDevice& device, const std::stop_token& stop) {
    std::list<TreeJob> trees;
    std::vector<PlayoutStart> starts;
    std::vector<PlayoutEnd> ends;
    while (!stop.stop_requested()) {
      // One a round, so that the threads share a few jobs.
      if (trees.size() < trees_at_once_) {
        if (const std::optional<Job> job = take(stop, trees.empty())) begin(*job, trees);
      }
      starts.clear();
      for (TreeJob& tree : trees) tree.add_starts(starts);
      ends.resize(starts.size());
      device.run(Policy::kHeavy, starts, ends);
      std::span<const PlayoutEnd> unread = ends;
      for (TreeJob& tree : trees) {
        tree.take_ends(unread);
        if (tree.is_done()) deliver(tree.result());
      }
      trees.remove_if([](const TreeJob& tree) { return tree.is_done(); });
    }
  }

  void begin(const Job& job, std::list<TreeJob>& trees) {
    const auto position = job.state.as<Position>();
    const bool is_over = position.passes() == 2;
    if (job.kind == JobKind::kSelective && !is_over) {
      trees.emplace_back(game_.rules(), job);
      return;
    }
    const Score score = is_over && job.kind != JobKind::kStatic
                            ? score_of(position.outcome_without_moves(), 0)
                            : game_.evaluate(job.state, {});
    deliver({job.id, 1, score, Depth::kZero, Bound::kExact, true, 0, {}});
  }

  const GameModule& game_;
  std::vector<std::unique_ptr<PlayoutDevice>> devices_;
  size_t trees_at_once_;
  std::vector<std::jthread> threads_;  // Last, so that they end before the rest does.
};

}  // namespace

std::unique_ptr<JobRunner> open_tree_runner(const GameModule& game,
                                            std::vector<std::unique_ptr<PlayoutDevice>> devices,
                                            size_t trees_at_once) {
  return std::make_unique<TreeRunner>(game, std::move(devices), trees_at_once);
}

}  // namespace foxhound::go
