#pragma once

#include <algorithm>

#include "engine/search/jobs/limits.hpp"
#include "engine/search/table/tablebase.hpp"

namespace foxhound {

// MultiPV, for a `go` and for analysis: each line is the best of the moves that have none yet.
class MultiPv {
 public:
  MultiPv(std::vector<Move> moves, size_t line_count)
      : remaining_(std::move(moves)), line_count_(line_count) {}

  // The moves that the next line is to choose among. None once all lines are found.
  std::vector<Move> rivals(const RootRanking& ranking) const {
    return lines_.size() < line_count_ ? ranking.best_of(remaining_) : std::vector<Move>();
  }

  // A later search may find more than an earlier one did, so the line need not go last.
  void add(SearchLine line, const RootRanking& ranking) {
    const auto merit = [&](const SearchLine& of) {
      return std::pair(ranking.rank_of(of.moves[0]), of.score);
    };
    std::erase(remaining_, line.moves[0]);
    const auto place = std::ranges::upper_bound(lines_, merit(line), std::greater{}, merit);
    lines_.insert(place, std::move(line));
  }

  // Best first.
  const std::vector<SearchLine>& lines() const { return lines_; }

 private:
  std::vector<Move> remaining_;
  size_t line_count_;
  std::vector<SearchLine> lines_;
};

}  // namespace foxhound
