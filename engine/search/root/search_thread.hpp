#pragma once

#include <atomic>
#include <functional>

#include "engine/core/game_record.hpp"
#include "engine/search/jobs/game_module.hpp"
#include "engine/search/node/worker.hpp"
#include "engine/search/offload/offload.hpp"
#include "engine/search/root/thread_team.hpp"

namespace foxhound {

class OffloadLink;

// One thread's part in a `go`.
class SearchThread {
 public:
  // Called between small batches of nodes. Returns how many to search next; zero stops.
  using Poll = std::function<int()>;

  SearchThread(const GameModule& game, const Profile& profile, History history);

  bool game_prunes() const { return worker_->game_prunes(); }

  // `root_moves` are the legal moves to choose among, of which there is at least one.
  void begin(const GameRecord& game, std::vector<Move> root_moves, bool is_restricted, Table& table,
             Offload* offload, Depth export_depth);
  // For the search that has begun. Member 0 searches the lines, and the others help.
  void enlist(ThreadTeam& team, uint32_t member);
  void set_pruning(bool pruning) { links_.selectivity.pruning = pruning; }
  // Lines are searched in the order of `ranking`, which lasts as long as the search. `probed` may
  // be null.
  void set_tablebase(const RootRanking& ranking, const Tablebase* probed,
                     const SearchLimits& limits);
  // This thread then feeds the link's frontier, or aims the device's team and takes over the lines
  // that it completes first.
  void lead(OffloadLink& link);

  // Searches the best `line_count` lines to `depth`, or further with a team. False if it was
  // stopped first.
  bool search_depth(Depth depth, size_t line_count, const Poll& poll);
  // Searches whatever the team is on, until it is stopped.
  void help(const Poll& poll);

  // From the last completed depth, or with a better first line from a stopped one.
  const std::vector<SearchLine>& lines() const { return lines_; }
  double share_of_nodes(Move root_move) const;

  // Any thread may read these.
  uint64_t nodes() const { return nodes_.load(std::memory_order_relaxed); }
  uint64_t entries_sent() const { return entries_sent_.load(std::memory_order_relaxed); }
  uint64_t imports_used() const { return imports_used_.load(std::memory_order_relaxed); }
  uint64_t tablebase_hits() const { return tablebase_hits_.load(std::memory_order_relaxed); }
  int selective_depth() const { return selective_depth_; }

 private:
  bool search_line(Depth depth, SearchLine& line, const Poll& poll);
  const SearchLine* completed_by_device() const;
  void release_claims_from(int ply);
  void drop_settled_work();
  bool run_round(ThreadTeam::Round round, const Poll& poll);
  void credit_root_moves(uint64_t nodes_before);

  Tunables tunables_;
  std::unique_ptr<Worker> worker_;
  std::unique_ptr<CpuStack> stack_;
  History history_;
  WorkerLinks links_;
  ThreadTeam* team_ = nullptr;
  OffloadLink* device_ = nullptr;

  std::vector<Move> root_moves_;
  std::vector<Move> round_moves_;  // Empty for all.
  std::vector<uint64_t> root_move_nodes_;
  bool is_restricted_ = false;
  Depth wanted_depth_ = Depth::kZero;
  const RootRanking* ranking_ = nullptr;
  std::vector<SearchLine> lines_;
  int selective_depth_ = 0;
  std::atomic<uint64_t> nodes_{0};
  std::atomic<uint64_t> entries_sent_{0};
  std::atomic<uint64_t> imports_used_{0};
  std::atomic<uint64_t> tablebase_hits_{0};
};

}  // namespace foxhound
