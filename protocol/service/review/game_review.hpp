// The searches that review one game. They go in rounds, each chosen from what is known by then:
//   1. Every position gets a first look.
//   2. The positions around a move that seems to lose something get a deep one, and short mates
//      are sought.
//   3. While the game's budget lasts, those around the most doubtful marks get a deeper one.
//   4. Before a mark, the best move is played too, and searched to the same depth as the other.
//   5. For puzzles, the positions around a mistake get a second line.
#pragma once

#include <array>
#include <bitset>
#include <deque>

#include "protocol/service/analysis/position_search.hpp"
#include "protocol/service/review/findings.hpp"

namespace foxhound {

inline constexpr uint64_t kUsualReviewNodes = 80'000;

struct ReviewSettings {
  enum Look {
    kFirst,
    kDeep,
    kDeeper,
    kBestMove,  // Of the position after it.
    kQuickMate,
    kMate,
    kDefence,  // Whether the side to move is mated soon.
    kRivals,   // The best two moves, where the game refutes the best.
    kPuzzle,
    kLooks
  };

  // `search` is for the first look.
  ReviewSettings(const GameModule& reviewed, const AnalysisSettings& search, bool wants_puzzles);

  bool gives_marks() const { return looks[kFirst].pattern.kind == JobKind::kSelective; }
  Job largest_job() const;

  const GameModule& game;
  std::array<AnalysisSettings, kLooks> looks;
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

  const std::vector<ReviewedMove>& moves() const { return findings_.moves(); }
  uint64_t nodes() const { return nodes_; }

 private:
  using Look = ReviewSettings::Look;

  struct Search {
    size_t ply;
    Look look;
    std::unique_ptr<GameRecord> aside;  // The position, if it is not the game's.
    PositionSearch jobs;
  };

  GameRecord after_best_move(size_t ply) const;
  // Unless the position has had that look.
  void order(size_t ply, Look look);
  void end_round();
  void take_search(const Search& search);
  void take_puzzle(size_t ply, const std::vector<SearchLine>& lines);

  void seek_mates();
  void look_at_suspects();
  void look_at_doubts();
  void confirm_marks();
  void seek_puzzles();

  const ReviewSettings& settings_;
  Findings findings_;
  std::vector<std::bitset<ReviewSettings::kLooks>> looks_taken_;  // By position.
  double budget_;                                                 // In first looks.
  std::vector<Search> searches_;
  std::deque<size_t> ready_;  // The searches that have a job.
  size_t unfinished_ = 0;
  uint64_t nodes_ = 0;
};

}  // namespace foxhound
