#include "protocol/service/analysis/position_search.hpp"

#include <algorithm>
#include <utility>

namespace foxhound {
namespace {

// A short job misjudges some moves, so a few more than are wanted get a full one.
constexpr size_t kSpareLines = 2;
constexpr uint64_t kShortJobDivisor = 16;
constexpr int kShortJobPliesLess = 2;

}  // namespace

PositionSearch::PositionSearch(const GameRecord& game, const AnalysisSettings& settings)
    : game_(game), settings_(settings) {
  if (settings.tablebase != nullptr) ranking_ = settings.tablebase->rank_moves(game, {});
  if (settings.lines <= 1 && ranking_.empty()) return;
  for (const Move move : game.rules().legal_moves(game.state())) {
    candidates_.emplace_back().moves = {move};
  }
  is_screening_ = candidates_.size() > wanted_lines() + kSpareLines;
  if (!is_screening_ && !candidates_.empty()) next_job_ = 1;
}

PositionSearch::PositionSearch(const GameRecord& game, const AnalysisSettings& settings, Move move,
                               Depth depth)
    : game_(game), settings_(settings), depth_(depth), next_job_(1) {
  if (settings.tablebase != nullptr) ranking_ = settings.tablebase->rank_moves(game, {});
  candidates_.emplace_back().moves = {move};
}

size_t PositionSearch::wanted_lines() const { return std::max(settings_.lines, 1); }

void PositionSearch::next_job(Job& job) {
  job = settings_.pattern;
  job.depth = depth_;
  job.scope = TableScope::kPrivate;
  job.id = next_job_++;
  ++running_;
  if (job.id > 0) return aim_at_move(candidates_[job.id - 1].moves[0], job);
  job.state = game_.state();
  job.drawing_keys = game_.drawing_keys();
}

void PositionSearch::aim_at_move(Move move, Job& job) const {
  GameRecord next = game_;
  next.play(move);
  job.state = next.state();
  job.drawing_keys = next.drawing_keys();
  if (!job.drawing_keys.is_full())
    job.drawing_keys.add(short_key(game_.rules().key(game_.state())));
  job.depth = job.depth - 1;
  if (job.depth == Depth::kZero) {
    job.kind = JobKind::kQuiescence;
  } else if (is_screening_) {
    job.depth = std::max(job.depth - kShortJobPliesLess, Depth(1));
    job.node_limit = job.node_limit / kShortJobDivisor + 1;
  }
}

SearchLine PositionSearch::line_after(Move move, const JobResult& result) const {
  GameRecord next = game_;
  next.play(move);
  SearchLine line{seen_from_earlier(-result.score, 1), Bound::kExact, result.depth + 1, {move}};
  if (next.outcome() == Outcome::kDraw) line.score = Score::kDraw;
  line.moves.insert(line.moves.end(), result.moves().begin(), result.moves().end());
  line.moves = game_.playable_part(line.moves);
  return line;
}

void PositionSearch::take(size_t job_id, const JobResult& result) {
  analysis_.nodes += result.nodes;
  if (job_id == 0) {
    analysis_.lines.push_back(
        {result.score, result.bound, result.depth, game_.playable_part(result.moves())});
  } else {
    candidates_[job_id - 1] = line_after(candidates_[job_id - 1].moves[0], result);
  }
  --running_;
  if (is_done() && !candidates_.empty()) end_round();
}

void PositionSearch::keep_best(size_t count) {
  std::ranges::stable_sort(candidates_, std::greater{}, [&](const SearchLine& line) {
    return std::pair(ranking_.rank_of(line.moves[0]), line.score);
  });
  candidates_.resize(std::min(count, candidates_.size()));
}

void PositionSearch::end_round() {
  if (std::exchange(is_screening_, false)) {
    // The choice of the position's own search goes through, whatever a short job thinks of it.
    const std::vector<Move>& chosen = analysis_.lines.front().moves;
    for (SearchLine& line : candidates_) {
      if (!chosen.empty() && line.moves[0] == chosen[0]) line.score = Score::kInfinite;
    }
    keep_best(wanted_lines() + kSpareLines);
    next_job_ = 1;
    return;
  }
  keep_best(wanted_lines());
  for (SearchLine& line : candidates_) line.score = ranking_.shown_score(line.moves[0], line.score);
  analysis_.lines = std::exchange(candidates_, {});
}

}  // namespace foxhound
