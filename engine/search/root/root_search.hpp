#pragma once

#include "engine/search/offload/offload_link.hpp"
#include "engine/search/root/search_thread.hpp"
#include "engine/search/root/time_manager.hpp"

namespace foxhound {

// One `go` on a position with moves: it runs the threads, watches the limits and picks the line.
class RootSearch {
 public:
  RootSearch(const GameRecord& game, const SearchLimits& limits, const SearchSignals& signals,
             Tuned tuned, Table& table, std::span<const std::unique_ptr<SearchThread>> threads,
             Offload* offload, CardShare& card_share);

  SearchReport run(const std::function<void(const SearchReport&)>& on_progress);

 private:
  SearchThread& main_thread() const { return *threads_[0]; }

  const Tablebase* consult_tablebase();
  void deepen(const std::function<void(const SearchReport&)>& on_progress);
  void help(SearchThread& thread);
  int nodes_per_poll() const;
  int poll();
  // Any search thread may call these two.
  bool is_pondering();
  bool must_stop();
  bool has_searched_enough(const SearchLine& best);

  uint64_t total_nodes() const;
  uint64_t tablebase_hits() const;
  SearchLine best_line() const;
  SearchLine presentable(SearchLine line) const;
  SearchReport report() const;

  const GameRecord& game_;
  const SearchLimits& limits_;
  const SearchSignals& signals_;
  Table& table_;
  std::span<const std::unique_ptr<SearchThread>> threads_;
  std::vector<Move> root_moves_;
  RootRanking ranking_;
  size_t line_count_;
  Depth last_depth_;
  TimeManager time_;
  ThreadTeam team_;
  std::optional<OffloadLink> link_;

  std::atomic<Clock::time_point> clock_start_;  // When pondering ended, or else the `go`.
  MoveDifficulty difficulty_;
  std::atomic<bool> is_over_{false};
};

}  // namespace foxhound
