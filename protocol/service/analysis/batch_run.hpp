// What `analyze` and `review` do around their searches: open the input, the net, the tables, the
// device and the output, and say what was done.
#pragma once

#include "protocol/service/analysis/position_search.hpp"
#include "protocol/service/analysis/resumable_output.hpp"
#include "protocol/service/devices/chosen_runner.hpp"
#include "protocol/service/session/shared_tables.hpp"

namespace foxhound {

enum class OutputFormat { kJson, kPgn, kCsv, kHtml };

inline constexpr std::string_view kOutputFormatNames[] = {"json", "pgn", "csv", "html"};

struct BatchSettings {
  std::string input;
  std::string output;  // Empty for `print`.
  OutputFormat format = OutputFormat::kJson;
  const GameModule* game = nullptr;
  std::string eval_file = "default";
  std::optional<std::string> syzygy;
  AnalysisSettings search;
  std::optional<Milliseconds> move_time;

  std::function<ChosenRunner(const Profile& profile, const Job& largest_job)> open_runner;
  std::function<void(std::string_view text)> print;
  std::function<void(const std::string& text)> show_progress;
};

struct BatchReport {
  uint64_t bad_records = 0;  // Those of earlier runs too.
  std::string summary;       // Lines for people.
};

// Every function throws InputError.
class BatchRun {
 public:
  struct Plan {
    PgnPositions positions = PgnPositions::kBeforeEachMove;
    std::string beginning{};  // Of the output.
    RunIdentity identity{};   // Besides the settings'.
    std::vector<std::string> other_outputs{};
    // Gets the journal's lines, an earlier run's first. Without it no journal is kept.
    std::function<void(std::string_view lines)> take_journal{};
  };

  // `settings` must outlive it.
  BatchRun(const BatchSettings& settings, Plan plan);

  // False if earlier runs have done it all.
  bool has_work() const { return has_work_; }
  AnalysisFeed& feed() { return feed_; }
  const AnalysisSettings& search() const { return search_; }
  const AnalysisSinks& sinks() const { return sinks_; }

  JobRunner& open_runner(const Job& largest_job);

  // `totals` are this run's, and `ending` follows the last record.
  BatchReport finish(const AnalysisTotals& totals, const std::string& ending = "");

 private:
  RunIdentity identity() const;
  void open_output();
  void write(const OutputBatch& batch);

  const BatchSettings& settings_;
  Plan plan_;
  Clock::time_point start_ = Clock::now();
  AnalysisFeed feed_;
  Profile profile_;
  syzygy::OpenedTables tables_;
  AnalysisSettings search_;
  std::optional<ResumableOutput> output_;
  AnalysisTotals earlier_;
  bool has_work_ = true;
  ChosenRunner runner_;
  AnalysisSinks sinks_;
};

}  // namespace foxhound
