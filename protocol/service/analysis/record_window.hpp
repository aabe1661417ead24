// Searches many records at once, and writes them in input order. A record is a position or a game.
#pragma once

#include <functional>
#include <string>

#include "engine/search/jobs/job.hpp"
#include "engine/search/jobs/limits.hpp"
#include "protocol/service/analysis/analysis_feed.hpp"

namespace foxhound {

struct AnalysisTotals {
  uint64_t games = 0;
  uint64_t positions = 0;
  uint64_t bad_records = 0;
  uint64_t nodes = 0;
  FeedPlace place;  // Where a later run would go on.
};

// The output of some whole records.
struct OutputBatch {
  std::string text;
  std::string journal;    // Lines from which the run's other outputs are made.
  AnalysisTotals totals;  // Of the run, up to the last of them.
};

struct AnalysisSinks {
  std::function<void(const OutputBatch& batch)> write;
  // About input that was repaired, and about bad records where the output has no row for them.
  std::function<void(int64_t line, const std::string& message)> warn = [](auto&&...) {};
  // A few times a second.
  std::function<void(const AnalysisTotals& totals, uint64_t searches)> progress = [](auto&&...) {};
  // While there is work in hand, writes are this far apart.
  Milliseconds between_writes{0};
};

class Record {
 public:
  static constexpr int kJobIdBits = 28;

  virtual ~Record() = default;

  // Whether next_job may be called. If not, take() may change that.
  virtual bool has_job() const = 0;
  virtual void next_job(Job& job) = 0;
  virtual void take(size_t job_id, const JobResult& result) = 0;
  virtual bool is_done() const = 0;

  virtual std::span<const AnalysisItem> items() const = 0;
  virtual void write(OutputBatch& batch, const AnalysisSinks& sinks) const = 0;
};

struct RecordMaker {
  // Null if the item is not the last of its record.
  std::function<std::unique_ptr<Record>(AnalysisItem item)> take;
  bool has_rounds;  // Whether a record's results lead to more jobs.
};

// If the input breaks off, this writes all that came before; ask AnalysisFeed::check_ending
// afterwards.
AnalysisTotals search_records(AnalysisFeed& feed, JobRunner& runner, const RecordMaker& maker,
                              const AnalysisSinks& sinks);

}  // namespace foxhound
