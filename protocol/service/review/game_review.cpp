#include "protocol/service/review/game_review.hpp"

#include <cmath>
#include <numeric>

namespace foxhound {
namespace {

uint64_t times(uint64_t nodes, uint64_t factor) {
  return nodes > kNoNodeLimit / factor ? kNoNodeLimit : nodes * factor;
}

bool is_judged(const ReviewedMove& move) {
  return move.move != Move::kNull && !move.best.moves.empty();
}

}  // namespace

ReviewSettings::ReviewSettings(const GameModule& reviewed, const AnalysisSettings& search,
                               bool wants_puzzles)
    : game(reviewed), first(search), deep(search), rivals(search), finds_puzzles(wants_puzzles) {
  constexpr int kDeeperPlies = 3;
  constexpr uint64_t kSoftFactor = 4;
  constexpr uint64_t kHardFactor = 12;
  if (search.pattern.kind == JobKind::kSelective) {
    deep.pattern.depth = lesser(search.pattern.depth + kDeeperPlies, Depth{kJobMaxDepth});
    deep.pattern.node_limit = times(search.pattern.node_limit, kHardFactor);
  }
  deep.lines = 0;
  played = deep;
  // It should end with a whole depth, which the played move can then be given.
  deep.pattern.soft_node_limit = times(search.pattern.node_limit, kSoftFactor);
  rivals.lines = 2;
}

GameReview::GameReview(std::span<const AnalysisItem> positions, const PgnScript& script,
                       const ReviewSettings& settings)
    : positions_(positions), settings_(settings) {
  for (size_t ply = 0; ply < positions.size(); ++ply) {
    if (ply + 1 < positions.size())
      moves_.push_back({position(ply).state().as<chess::Position>(), script.plies[ply].move});
    searches_.push_back({ply, {position(ply), settings.first}});
    ready_.push_back(ply);
  }
  unfinished_ = searches_.size();
}

void GameReview::next_job(Job& job) {
  searches_[ready_.front()].jobs.next_job(job);
  job.id = ready_.front();
  ready_.pop_front();
}

void GameReview::take(size_t job_id, const JobResult& result) {
  PositionSearch& search = searches_.at(job_id).jobs;
  search.take(result);
  nodes_ += result.nodes;
  if (search.has_job()) ready_.push_back(job_id);
  if (!search.is_done() || --unfinished_ > 0) return;
  do {
    end_round();
  } while (searches_.empty() && round_ != Round::kOver);
  unfinished_ = searches_.size();
  ready_.resize(searches_.size());
  std::iota(ready_.begin(), ready_.end(), 0);
}

void GameReview::end_round() {
  const std::vector<Search> done = std::exchange(searches_, {});
  if (round_ == Round::kFirst) take_first_look(done);
  for (const auto& [ply, jobs] : done) {
    const std::vector<SearchLine>& lines = jobs.analysis().lines;
    if (round_ == Round::kDeep) take_deep_look(ply, lines.front());
    if (round_ == Round::kPlayed) take_played(ply, lines);
    if (round_ == Round::kPuzzles) take_rivals(ply, lines);
  }
  if (round_ == Round::kPlayed && settings_.finds_puzzles) seek_puzzles();
  round_ = round_ == Round::kFirst    ? Round::kDeep
           : round_ == Round::kDeep   ? Round::kPlayed
           : round_ == Round::kPlayed ? Round::kPuzzles
                                      : Round::kOver;
}

// From the last move back, so that a combination which was played counts before its first move.
void GameReview::take_first_look(const std::vector<Search>& done) {
  const bool is_selective = settings_.first.pattern.kind == JobKind::kSelective;
  hindsight_.resize(moves_.size());
  bool is_overturned = false;
  for (size_t ply = moves_.size(); ply-- > 0;) {
    const Move move = moves_[ply].move;
    const std::vector<SearchLine>& lines = done[ply].jobs.analysis().lines;
    const SearchLine& reply =
        is_overturned ? moves_[ply + 1].best : done[ply + 1].jobs.analysis().lines.front();
    const bool draws = position(ply + 1).outcome() == Outcome::kDraw;
    const Score after_move = draws ? Score::kDraw : seen_from_earlier(-reply.score, 1);
    SearchLine best = lines.front();
    SearchLine played{after_move, Bound::kExact, reply.depth + 1, {move}};
    const bool has_best = is_selective && !best.moves.empty();
    const bool follows_hindsight = is_overturned;
    is_overturned = has_best && move != Move::kNull &&
                    (after_move > best.score || is_forced(ply)) &&
                    are_far_apart(ply, after_move, best.score);
    if (follows_hindsight || is_overturned) hindsight_[ply] = after_move;
    if (is_overturned) best = played;
    if (has_best && (best.moves[0] == move || after_move > best.score)) played = best;
    set_scores(ply, best, played);
    if (settings_.first.lines > 0) moves_[ply].lines = lines;
    if (is_selective && deserves_deep_look(ply, after_move))
      searches_.push_back({ply, {position(ply), settings_.deep}});
  }
}

bool GameReview::is_forced(size_t ply) const {
  return settings_.game.rules().legal_moves(position(ply).state()).size() == 1;
}

bool GameReview::are_far_apart(size_t ply, Score one, Score other) const {
  const ExpectedPoints expected = scale_at(ply);
  return std::abs(expected(one) - expected(other)) >= info_of(Mark::kBlunder).least_loss;
}

SearchLine GameReview::with_hindsight(size_t ply, SearchLine played) const {
  const Score known = hindsight_[ply].value_or(played.score);
  if (are_far_apart(ply, known, played.score)) played.score = known;
  return played;
}

// The next position's score may also show up a move that the first look took for the best.
bool GameReview::deserves_deep_look(size_t ply, Score after_move) const {
  constexpr double kSuspectLoss = 0.035;
  constexpr double kWinning = 0.9;
  const ReviewedMove& move = moves_[ply];
  if (!is_judged(move) || after_move == win_in(1) || is_forced(ply)) return false;
  const ExpectedPoints expected = scale_at(ply);
  if (expected(move.best.score) - expected(after_move) >= kSuspectLoss) return true;
  const bool keeps_mate = is_win(after_move) && !misses_mate(win_in(3), after_move) &&
                          !misses_mate(move.best.score, after_move);
  return expected(move.best.score) >= kWinning && !keeps_mate;
}

void GameReview::take_deep_look(size_t ply, const SearchLine& best) {
  ReviewedMove& move = moves_[ply];
  if (best.moves.empty()) return;
  if (best.moves[0] == move.move) {
    const SearchLine played = with_hindsight(ply, best);
    set_scores(ply, played, played);
    if (played.score < best.score) searches_.push_back({ply, {position(ply), settings_.rivals}});
    return;
  }
  move.best = best;
  searches_.push_back(
      {ply, {position(ply), settings_.played, move.move, greater(best.depth, Depth(1))}});
}

// `lines` are the played move's own, or the best two if only hindsight refutes it.
void GameReview::take_played(size_t ply, const std::vector<SearchLine>& lines) {
  ReviewedMove& move = moves_[ply];
  const SearchLine played = lines.size() > 1 ? move.played : with_hindsight(ply, lines.front());
  if (lines.size() > 1) move.best = lines[lines[0].moves[0] == move.move ? 1 : 0];
  set_scores(ply, played.score >= move.best.score ? played : move.best, played);
  move.mark = mark_for(scale_at(ply), move.best.score, played.score);
}

void GameReview::set_scores(size_t ply, SearchLine best, SearchLine played) {
  ReviewedMove& move = moves_[ply];
  const ExpectedPoints expected = scale_at(ply);
  move.best = std::move(best);
  move.played = std::move(played);
  move.expected = expected(move.played.score);
  move.loss = is_judged(move) ? greater(expected(move.best.score) - move.expected, 0.0) : 0;
}

// Where the mover went wrong, and where there was a mistake to punish.
void GameReview::seek_puzzles() {
  for (size_t ply = 0; ply < moves_.size(); ++ply) {
    const ReviewedMove& move = moves_[ply];
    const bool is_wrong =
        move.mark >= Mark::kMistake || (move.mark != Mark::kNone && is_win(move.best.score));
    if (is_judged(move) && (is_wrong || (ply > 0 && moves_[ply - 1].mark >= Mark::kMistake)))
      searches_.push_back({ply, {position(ply), settings_.rivals}});
  }
}

void GameReview::take_rivals(size_t ply, const std::vector<SearchLine>& lines) {
  constexpr double kWorthFinding = 0.35;
  ReviewedMove& move = moves_[ply];
  if (lines.size() < 2 || lines[0].moves[0] != move.best.moves[0]) return;
  const ExpectedPoints expected = scale_at(ply);
  const bool is_only_mate = !is_win(lines[1].score) && misses_mate(lines[0].score, lines[1].score);
  move.is_puzzle =
      expected(lines[0].score) >= kWorthFinding &&
      (is_only_mate || mark_for(expected, lines[0].score, lines[1].score) >= Mark::kMistake);
}

}  // namespace foxhound
