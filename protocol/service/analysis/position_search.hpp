// The jobs that analyse one position, and what they find.
#pragma once

#include "engine/search/jobs/job.hpp"
#include "engine/search/jobs/multi_pv.hpp"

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

// Has one job at a time: one for each line, among the moves that are left for it.
class PositionSearch {
 public:
  // Both must outlive it.
  PositionSearch(const GameRecord& game, const AnalysisSettings& settings);

  // Whether next_job may be called. If not, take() may change that.
  bool has_job() const { return has_job_; }
  void next_job(Job& job);
  void take(const JobResult& result);

  bool is_done() const { return !analysis_.lines.empty(); }
  const PositionAnalysis& analysis() const { return analysis_; }

 private:
  const GameRecord& game_;
  const AnalysisSettings& settings_;
  RootRanking ranking_;
  MultiPv multi_pv_{{}, 0};   // With no moves where one plain job will do.
  std::vector<Move> rivals_;  // For the next line, and in no job yet.
  bool has_job_ = true;
  PositionAnalysis analysis_;
};

}  // namespace foxhound
