// The searches that review one game. They go in rounds:
//   1. Every position gets a first look.
//   2. Where a move seems to lose something, or a mate may be near, its position gets a deep one.
//   3. If another move is still best, the one played is searched to the same depth. If it is
//      best but the game went on to refute it, the next best is sought.
//   4. For puzzles, the positions around a mistake get a second line.
// Only the third round gives marks.
#pragma once

#include <deque>

#include "protocol/service/analysis/analysis_feed.hpp"
#include "protocol/service/analysis/position_search.hpp"
#include "protocol/service/review/reviewed_game.hpp"

namespace foxhound {

inline constexpr uint64_t kUsualReviewNodes = 40'000;

struct ReviewSettings {
  // `search` is for the first round.
  ReviewSettings(const GameModule& reviewed, const AnalysisSettings& search, bool wants_puzzles);

  const Job& largest_job() const { return played.pattern; }

  const GameModule& game;
  AnalysisSettings first;
  AnalysisSettings deep;
  AnalysisSettings played;
  AnalysisSettings rivals;
  bool finds_puzzles;
};

class GameReview {
 public:
  // `positions` are the game's, from the first to the last. Both they and `settings` outlive it.
  GameReview(std::span<const AnalysisItem> positions, const PgnScript& script,
             const ReviewSettings& settings);

  // As PositionSearch's.
  bool has_job() const { return !ready_.empty(); }
  void next_job(Job& job);
  void take(size_t job_id, const JobResult& result);
  bool is_done() const { return searches_.empty(); }

  const std::vector<ReviewedMove>& moves() const { return moves_; }
  uint64_t nodes() const { return nodes_; }

 private:
  enum class Round { kFirst, kDeep, kPlayed, kPuzzles, kOver };

  struct Search {
    size_t ply;
    PositionSearch jobs;
  };

  const GameRecord& position(size_t ply) const { return positions_[ply].entry.game.value(); }
  ExpectedPoints scale_at(size_t ply) const { return {settings_.game, position(ply).state()}; }

  void end_round();
  void take_first_look(const std::vector<Search>& done);
  void take_deep_look(size_t ply, const SearchLine& best);
  void take_played(size_t ply, const std::vector<SearchLine>& lines);
  void take_rivals(size_t ply, const std::vector<SearchLine>& lines);
  void set_scores(size_t ply, SearchLine best, SearchLine played);
  bool is_forced(size_t ply) const;
  bool are_far_apart(size_t ply, Score one, Score other) const;
  SearchLine with_hindsight(size_t ply, SearchLine played) const;
  bool deserves_deep_look(size_t ply, Score after_move) const;
  void seek_puzzles();

  std::span<const AnalysisItem> positions_;
  const ReviewSettings& settings_;
  std::vector<ReviewedMove> moves_;
  // A move's score, where the moves after it show what the first look overlooked.
  std::vector<std::optional<Score>> hindsight_;
  Round round_ = Round::kFirst;
  std::vector<Search> searches_;
  std::deque<size_t> ready_;  // The searches that have a job.
  size_t unfinished_ = 0;
  uint64_t nodes_ = 0;
};

}  // namespace foxhound
