#pragma once

#include "engine/search/offload/card_share.hpp"
#include "engine/search/offload/frontier.hpp"
#include "engine/search/offload/offload.hpp"

namespace foxhound {

// One `go`'s use of an Offload: it sends jobs and brings their results into the CPU's table.
// Only the main search thread calls it.
class OffloadLink {
 public:
  OffloadLink(Offload& offload, CardShare& card_share, const GameRecord& root, Table& table,
              Depth last_depth, size_t line_count);
  ~OffloadLink();
  OffloadLink(const OffloadLink&) = delete;
  OffloadLink& operator=(const OffloadLink&) = delete;

  bool is_active() const { return plan_.team_size > 0 || plan_.leaf_jobs > 0; }
  // More threads send deeper entries, so that the device can keep up with them.
  Depth export_depth(size_t threads) const;

  // The CPU starts on the best line among `root_moves` (empty for all), and the team joins it.
  // `last` is that line from the depth before, if there is one.
  void aim(std::span<const Move> root_moves, Depth depth, const SearchLine& last);
  // Takes some tens of microseconds at most.
  void poll();
  // Null unless the device wants leaves.
  MoveListener* frontier() { return frontier_ ? &*frontier_ : nullptr; }

  // The line aimed at, if the team has completed it to `depth` or further.
  const SearchLine* team_line(Depth depth) const {
    return team_line_.depth >= depth ? &team_line_ : nullptr;
  }
  OffloadCounts counts() const;

 private:
  void start_team(std::span<const Move> root_moves, Depth last_depth);
  void import_entries();
  void take(const JobResult& result);

  Offload& offload_;
  CardShare& card_share_;
  const GameRecord& root_;
  Table& table_;
  Depth last_depth_;
  bool has_one_line_;
  Offload::Plan plan_;
  uint32_t polls_ = 0;
  uint64_t entries_received_ = 0;

  bool has_team_ = false;
  bool has_team_finished_ = false;
  std::vector<Move> team_root_moves_;
  std::optional<Job> unsent_team_job_;
  std::optional<Offload::Progress> unsent_progress_;
  SearchLine team_line_;
  Depth deepest_team_line_ = Depth::kZero;

  std::optional<Frontier> frontier_;
};

}  // namespace foxhound
