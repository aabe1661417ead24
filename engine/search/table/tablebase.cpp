#include "engine/search/table/tablebase.hpp"

#include <algorithm>

namespace foxhound {

int RootRanking::rank_of(Move move) const {
  const auto verdict = std::ranges::find(verdicts, move, &Verdict::move);
  return verdict == verdicts.end() ? 0 : verdict->rank;
}

std::vector<Move> RootRanking::best_of(std::span<const Move> moves) const {
  std::vector<Move> best;
  for (const Move move : moves) {
    if (!best.empty() && rank_of(move) > rank_of(best[0])) best.clear();
    if (best.empty() || rank_of(move) == rank_of(best[0])) best.push_back(move);
  }
  return best;
}

Score RootRanking::shown_score(Move move, Score searched) const {
  const auto verdict = std::ranges::find(verdicts, move, &Verdict::move);
  if (verdict == verdicts.end()) return searched;
  const bool is_borne_out = verdict->outcome == Outcome::kWin
                                ? is_win(searched)
                                : verdict->outcome == Outcome::kLoss && is_loss(searched);
  return is_borne_out ? searched : tablebase_score(verdict->outcome, 0);
}

}  // namespace foxhound
