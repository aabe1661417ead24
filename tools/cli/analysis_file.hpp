#pragma once

#include <optional>

#include "book/io/output_file.hpp"
#include "book/io/state_file.hpp"
#include "protocol/service/analysis/analysis.hpp"

namespace foxhound::cli {

// The output of `analyze`, with a state file beside it from which a killed run goes on. Every
// function throws InputError.
class AnalysisFile {
 public:
  // Moves `feed` past what the file holds. Changes nothing in a file that another run wrote.
  AnalysisFile(const std::string& path, const RunIdentity& identity, AnalysisFeed& feed);

  uint64_t earlier_positions() const { return earlier_.positions; }
  uint64_t earlier_bad_records() const { return earlier_.bad_records; }

  // `totals` are this run's.
  void write(std::string_view text, const AnalysisTotals& totals);
  void finish() { save(false); }

 private:
  struct Progress {
    uint64_t positions = 0;
    uint64_t bad_records = 0;
    FeedPlace place;
    uint64_t bytes = 0;
    uint64_t checksum = 0;    // Of those bytes.
    uint64_t is_running = 0;  // If so, more bytes may follow, which the next run writes again.

    std::vector<StateFile::Row> rows();
  };

  void resume(AnalysisFeed& feed);
  void save(bool is_running);

  std::string path_;
  StateFile state_;
  std::optional<AppendFile> file_;
  Progress earlier_;
  Progress progress_;
  Clock::time_point last_save_;
};

}  // namespace foxhound::cli
