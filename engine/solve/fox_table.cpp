#include "engine/solve/fox_table.hpp"

#include <mutex>

#include "engine/games/fox_and_hounds/notation.hpp"

namespace foxhound::fox_and_hounds {
namespace {

constexpr int kUsualHounds = 4;

void check_hounds(int count) {
  if (count <= kMostTableHounds) return;
  throw InputError("the board has " + std::to_string(count) + " hounds, and at most " +
                   std::to_string(kMostTableHounds) + " can be solved");
}

Outcome outcome_of(Score score) { return is_win(score) ? Outcome::kWin : Outcome::kLoss; }

class PerfectPlay final : public Tablebase {
 public:
  const Rules& rules() const override { return rules_of<Position>(); }

  // With the root's moves ranked, the search has no need to probe.
  int most_men() const override { return 0; }
  std::optional<Outcome> probe(const PackedState& /*state*/, TablebaseUse /*use*/) const override {
    return {};
  }

  RootRanking rank_moves(const GameRecord& game, TablebaseUse /*use*/) const override {
    const auto position = game.state().as<Position>();
    RootRanking ranking{.verdicts = {}, .ensures_progress = true};
    if (count_bits(position.hounds()) != kUsualHounds) return ranking;
    position.for_each_move([&](Move move) {
      const Score score = -seen_from_earlier(table_.score(after(position, move)), 1);
      ranking.verdicts.push_back({move, outcome_of(score), points(score)});
    });
    return ranking;
  }

 private:
  const RetrogradeTable& table_ = RetrogradeTable::with_hounds(kUsualHounds);
};

}  // namespace

const RetrogradeTable& RetrogradeTable::with_hounds(int count) {
  check_hounds(count);
  static std::mutex mutex;
  static std::optional<RetrogradeTable> tables[kMostTableHounds + 1];
  const std::lock_guard lock(mutex);
  std::optional<RetrogradeTable>& table = tables[count];
  return table ? *table : table.emplace(count);
}

// A hound's move lowers the number of the set, so one pass finds every successor already solved.
RetrogradeTable::RetrogradeTable(int hounds) : entries_(entry_count(hounds)) {
  for (uint32_t set = 0; set < hound_set_count(hounds); ++set)
    solve_hound_set(entries_.data(), hounds_numbered(set, hounds));
}

Score RetrogradeTable::score(const Position& position) const {
  return stored_score(entries_.data(), position);
}

Solution RetrogradeTable::solution(const Position& position) const {
  const BestMove best = best_move(entries_.data(), position);
  return {.outcome = outcome_of(best.score), .best = best.move, .plies = plies_to_end(best.score)};
}

void TableSolver::check(const PackedState& state) const {
  check_hounds(count_bits(state.as<Position>().hounds()));
}

Solution TableSolver::solve(const PackedState& state) {
  const auto position = state.as<Position>();
  ++nodes_;
  return RetrogradeTable::with_hounds(count_bits(position.hounds())).solution(position);
}

const Tablebase& perfect_play() {
  static const PerfectPlay tablebase;
  return tablebase;
}

}  // namespace foxhound::fox_and_hounds
