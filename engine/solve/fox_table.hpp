// Fox and Hounds, strongly solved by retrograde analysis.
#pragma once

#include <vector>

#include "engine/search/table/tablebase.hpp"
#include "engine/solve/fox_entries.hpp"
#include "engine/solve/solver.hpp"

namespace foxhound::fox_and_hounds {

// Every position with one number of hounds. Any thread may read it.
class RetrogradeTable {
 public:
  // Made at first use, and kept. Throws InputError beyond kMostTableHounds.
  static const RetrogradeTable& with_hounds(int count);

  explicit RetrogradeTable(int hounds);
  explicit RetrogradeTable(std::vector<int8_t> entries) : entries_(std::move(entries)) {}

  // As win_in or loss_in the plies to the end.
  Score score(const Position& position) const;
  Solution solution(const Position& position) const;

 private:
  std::vector<int8_t> entries_;
};

class TableSolver final : public Solver {
 public:
  void check(const PackedState& state) const override;
  Solution solve(const PackedState& state) override;
};

// For play: it ranks the moves of positions with the game's four hounds by their distance to the
// end.
const Tablebase& perfect_play();

}  // namespace foxhound::fox_and_hounds
