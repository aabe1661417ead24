#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "engine/core/lanes.hpp"
#include "engine/search/jobs/deepening.hpp"
#include "engine/search/jobs/limits.hpp"
#include "engine/search/node/worker.hpp"

namespace foxhound {

// Keeps a `go`'s threads on one search of the root, with one depth and window: a round. The first
// to finish it moves them all on to the next. Any thread may call.
class ThreadTeam {
 public:
  using Round = uint64_t;

  ThreadTeam(size_t threads, Depth last_depth, bool prunes, Tuned tuned);

  // Null for a lone thread.
  Claims* claims() { return claims_ ? &*claims_ : nullptr; }

  // Starts on the best line among `root_moves` (empty for all), unless the team is on that already.
  // `earlier` is the line so far. The team goes on to further depths unless it `stops_there`.
  void aim(std::span<const Move> root_moves, Depth depth, bool stops_there,
           const SearchLine& earlier, CpuStack& stack);
  // Goes on from a depth that was completed elsewhere, unless the team is further.
  void adopt(const SearchLine& completed, CpuStack& stack);

  // Sets a thread up for the current round, if there is one.
  std::optional<Round> join(CpuStack& stack, std::vector<Move>& root_moves) const;
  bool is_on(Round round) const { return round_.load(std::memory_order_relaxed) == round; }
  // `stack` has the root's value.
  void finish(Round round, CpuStack& stack);

  // The deepest completed line, if it reaches `depth`.
  std::optional<SearchLine> completed(Depth depth) const;
  // The best knowledge there is, when a thread that takes first moves first is stopped in `round`.
  SearchLine unfinished(Round round, const CpuStack& stack) const;

 private:
  void go_deeper(CpuStack& stack);

  Depth limit_;
  bool prunes_;
  Tuned tuned_;
  std::optional<Claims> claims_;

  mutable std::mutex mutex_;
  std::vector<Move> root_moves_;
  Depth last_depth_ = Depth::kZero;
  Deepening<OneLane, CpuStack, SearchLine> deepening_{};
  SearchLine completed_;
  SearchLine line_;  // That, or a move that has failed high since.
  std::atomic<Round> round_{0};
};

}  // namespace foxhound
