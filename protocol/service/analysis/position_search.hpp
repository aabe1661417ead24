// The jobs that analyse one position, and what they find.
#pragma once

#include "engine/search/jobs/job.hpp"
#include "engine/search/jobs/limits.hpp"
#include "engine/search/table/tablebase.hpp"

namespace foxhound {

struct AnalysisSettings {
  Job pattern;                           // The kind and limits of a position's search.
  int lines = 0;                         // How many moves get a line. Zero is one, and no list.
  const Tablebase* tablebase = nullptr;  // This and `lines` need a selective search.
};

struct PositionAnalysis {
  std::vector<SearchLine> lines;  // Best first, and never empty. A line may have no moves.
  uint64_t nodes = 0;
};

// A job cannot leave out root moves. So for several lines, or a tablebase's choice among moves,
// each move gets a short job of its own, and the best of them a full one.
class PositionSearch {
 public:
  // Both must outlive it.
  PositionSearch(const GameRecord& game, const AnalysisSettings& settings);
  // Searches one legal move alone, so that its line has this depth.
  PositionSearch(const GameRecord& game, const AnalysisSettings& settings, Move move, Depth depth);

  // Whether next_job may be called. If not, take() may change that.
  bool has_job() const { return next_job_ <= candidates_.size(); }
  // Its id is at most kMaxMoves.
  void next_job(Job& job);
  void take(size_t job_id, const JobResult& result);

  bool is_done() const { return !has_job() && running_ == 0; }
  const PositionAnalysis& analysis() const { return analysis_; }

 private:
  size_t wanted_lines() const;
  void aim_at_move(Move move, Job& job) const;
  SearchLine line_after(Move move, const JobResult& result) const;
  void keep_best(size_t count);
  void end_round();

  const GameRecord& game_;
  const AnalysisSettings& settings_;
  Depth depth_ = settings_.pattern.depth;
  RootRanking ranking_;
  std::vector<SearchLine> candidates_;  // Job n is for the nth, and job 0 for the position.
  bool is_screening_ = false;
  size_t next_job_ = 0;
  size_t running_ = 0;
  PositionAnalysis analysis_;
};

}  // namespace foxhound
