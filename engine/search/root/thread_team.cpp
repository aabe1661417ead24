#include "engine/search/root/thread_team.hpp"

#include <algorithm>

namespace foxhound {

ThreadTeam::ThreadTeam(size_t threads, Depth last_depth, bool prunes, Tuned tuned)
    : limit_(last_depth), prunes_(prunes), tuned_(tuned) {
  if (threads > 1) claims_.emplace(threads);
}

void ThreadTeam::aim(std::span<const Move> root_moves, Depth depth, bool stops_there,
                     const SearchLine& earlier, CpuStack& stack) {
  const std::scoped_lock lock(mutex_);
  if (depth <= last_depth_ && std::ranges::equal(root_moves, root_moves_)) return;
  root_moves_.assign(root_moves.begin(), root_moves.end());
  last_depth_ = stops_there ? depth : limit_;
  completed_ = {};
  line_ = earlier;
  deepening_.start(depth, Window{}, line_, stack, tuned_);
  ++round_;
}

void ThreadTeam::adopt(const SearchLine& completed, CpuStack& stack) {
  const std::scoped_lock lock(mutex_);
  if (completed.depth <= completed_.depth) return;
  line_ = completed;
  go_deeper(stack);
  ++round_;
}

std::optional<ThreadTeam::Round> ThreadTeam::join(CpuStack& stack,
                                                  std::vector<Move>& root_moves) const {
  const std::scoped_lock lock(mutex_);
  if (completed_.depth >= last_depth_) return std::nullopt;
  root_moves = root_moves_;
  deepening_.set_up(prunes_, line_, stack);
  return round_.load();
}

void ThreadTeam::finish(Round round, CpuStack& stack) {
  const std::scoped_lock lock(mutex_);
  if (!is_on(round)) return;
  if (deepening_.completes(prunes_, line_, stack)) go_deeper(stack);
  ++round_;
}

std::optional<SearchLine> ThreadTeam::completed(Depth depth) const {
  const std::scoped_lock lock(mutex_);
  return completed_.depth >= depth ? std::optional(completed_) : std::nullopt;
}

SearchLine ThreadTeam::unfinished(Round round, const CpuStack& stack) const {
  const std::scoped_lock lock(mutex_);
  SearchLine line = line_;
  if (is_on(round) && stack.at(0).line_length > 0) {
    const Score score = stack.line_score;
    decltype(deepening_)::take(score, bound_of(score, deepening_.window()), line, stack);
  }
  return line;
}

void ThreadTeam::go_deeper(CpuStack& stack) {
  completed_ = line_;
  if (line_.depth < last_depth_) deepening_.start(line_.depth + 1, Window{}, line_, stack, tuned_);
}

}  // namespace foxhound
