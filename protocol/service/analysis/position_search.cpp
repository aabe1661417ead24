#include "protocol/service/analysis/position_search.hpp"

namespace foxhound {

PositionSearch::PositionSearch(const GameRecord& game, const AnalysisSettings& settings)
    : game_(game), settings_(settings) {
  if (settings.tablebase != nullptr) ranking_ = settings.tablebase->rank_moves(game, {});
  if (settings.lines <= 1 && ranking_.empty()) return;
  multi_pv_ = {game.rules().legal_moves(game.state()), greater<size_t>(settings.lines, 1)};
  rivals_ = multi_pv_.rivals(ranking_);
}

void PositionSearch::next_job(Job& job) {
  job = settings_.pattern;
  job.state = game_.state();
  job.drawing_keys = game_.drawing_keys();
  job.scope = TableScope::kPrivate;
  has_job_ = false;
  if (rivals_.empty()) return;
  const std::vector<Move> legal = game_.rules().legal_moves(game_.state());
  const bool fit = lesser(rivals_.size(), legal.size() - rivals_.size()) <= RootMoves::kCapacity;
  const auto heat = fit ? rivals_.begin() : rivals_.end() - RootMoves::kCapacity;
  job.root_moves = RootMoves::of({heat, rivals_.end()}, legal);
  rivals_.erase(heat, rivals_.end());
}

void PositionSearch::take(const JobResult& result) {
  analysis_.nodes += result.nodes;
  SearchLine line{result.score, result.bound, result.depth, game_.playable_part(result.moves())};
  if (multi_pv_.rivals(ranking_).empty()) {
    analysis_.lines = {std::move(line)};
    return;
  }
  if (rivals_.empty()) {
    multi_pv_.add(std::move(line), ranking_);
    rivals_ = multi_pv_.rivals(ranking_);
  } else {
    // Where a job cannot list all the rivals, the winner of a heat meets the next ones.
    rivals_.push_back(line.moves[0]);
  }
  has_job_ = !rivals_.empty();
  if (has_job_) return;
  analysis_.lines = multi_pv_.lines();
  for (SearchLine& found : analysis_.lines)
    found.score = ranking_.shown_score(found.moves[0], found.score);
}

}  // namespace foxhound
