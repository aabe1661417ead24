#include "engine/perft/perft.hpp"

#include <chrono>

#include "engine/perft/cpu_perft.hpp"

namespace foxhound {
namespace {

[[noreturn]] void throw_too_many() { throw InputError("the perft count does not fit in 128 bits"); }

// The subtrees behind each sum of a count. They depend on no device and no setting.
std::vector<Subtrees> plan_count(const Rules& rules, const PackedState& root, int depth,
                                 const PerftOptions& options) {
  std::vector<Subtrees> plan{{{root}, depth}};
  if (options.divide && depth > 0) {
    Subtrees branches = plan.front();
    branches.deepen(rules);
    plan.clear();
    for (const PackedState& branch : branches.roots) plan.push_back({{branch}, depth - 1});
  }
  if (options.on_checkpoint || options.resume) {
    constexpr size_t kResumableSubtrees = 8192;
    for (Subtrees& part : plan) part.split(rules, kResumableSubtrees / plan.size());
  }
  return plan;
}

uint64_t hash_of_plan(const Rules& rules, const std::vector<Subtrees>& plan) {
  uint64_t hash = kGoldenRatio;
  for (const Subtrees& part : plan) {
    hash = mix_bits(hash + part.depth);
    for (const PackedState& root : part.roots) hash = mix_bits(hash ^ rules.key(root));
  }
  return hash;
}

class PlannedCount {
 public:
  PlannedCount(PerftCounter& counter, std::vector<Subtrees> plan, const PerftOptions& options)
      : counter_(counter),
        plan_(std::move(plan)),
        options_(options),
        state_{hash_of_plan(counter.rules(), plan_), 0, std::vector<LeafCount>(plan_.size())} {
    for (const Subtrees& part : plan_) subtrees_ += part.roots.size();
    if (!options.resume) return;
    if (options.resume->plan != state_.plan || options.resume->sums.size() != plan_.size() ||
        options.resume->subtrees_done > subtrees_) {
      throw InputError("the checkpoint belongs to another count");
    }
    state_ = *options.resume;
  }

  // False if stopped.
  bool run() {
    if (options_.on_checkpoint) options_.on_checkpoint(state_);
    size_t start = 0;
    for (size_t sum = 0; sum < plan_.size(); start += plan_[sum++].roots.size()) {
      const std::span<const PackedState> roots = plan_[sum].roots;
      while (state_.subtrees_done < start + roots.size()) {
        const auto rest = roots.subspan(state_.subtrees_done - start);
        const size_t size = options_.on_checkpoint ? lesser(batch_, rest.size()) : rest.size();
        if (!count_batch(sum, rest.first(size))) return false;
      }
    }
    return true;
  }

  const std::vector<LeafCount>& sums() const { return state_.sums; }

 private:
  bool count_batch(size_t sum, std::span<const PackedState> roots) {
    const auto report = [&](double share) {
      options_.watch.report((state_.subtrees_done + share * roots.size()) / subtrees_);
    };
    report(0);
    const auto start = std::chrono::steady_clock::now();
    const LeafCount leaves = counter_.count(roots, plan_[sum].depth, {options_.watch.stop, report});
    if (options_.watch.is_stopped()) return false;
    state_.sums[sum] = add_leaves(state_.sums[sum], leaves);
    if (state_.sums[sum] == kTooManyLeaves) throw_too_many();
    state_.subtrees_done += roots.size();
    if (options_.on_checkpoint) options_.on_checkpoint(state_);

    // Large batches merge more positions on a GPU, and lose more work to a kill.
    const auto taken = std::chrono::steady_clock::now() - start;
    if (taken < std::chrono::seconds(40) && roots.size() == batch_) batch_ *= 2;
    if (taken > std::chrono::seconds(120)) batch_ = (batch_ + 1) / 2;
    return true;
  }

  PerftCounter& counter_;
  std::vector<Subtrees> plan_;
  const PerftOptions& options_;
  PerftCheckpoint state_;
  size_t subtrees_ = 0;
  size_t batch_ = 1;
};

}  // namespace

std::optional<PerftResult> perft(PerftCounter& counter, const PackedState& root, int64_t depth,
                                 const PerftOptions& options) {
  if (depth < 0 || depth > kMaxPerftDepth) {
    throw InputError("the perft depth is not from 0 to " + std::to_string(kMaxPerftDepth));
  }
  const Rules& rules = counter.rules();
  PlannedCount count(counter, plan_count(rules, root, static_cast<int>(depth), options), options);
  if (!count.run()) return std::nullopt;

  PerftResult result;
  for (const LeafCount sum : count.sums()) result.leaves = add_leaves(result.leaves, sum);
  if (result.leaves == kTooManyLeaves) throw_too_many();
  if (options.divide && depth > 0) {
    for (const Move move : rules.legal_moves(root)) {
      result.branches.push_back({move, count.sums()[result.branches.size()]});
    }
  }
  return result;
}

}  // namespace foxhound
