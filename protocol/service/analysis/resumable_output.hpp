#pragma once

#include <optional>

#include "book/io/output_file.hpp"
#include "book/io/state_file.hpp"
#include "protocol/service/analysis/record_window.hpp"

namespace foxhound {

// An output with a state file beside it, and perhaps a journal, from which a killed run goes on.
// Every function throws InputError.
class ResumableOutput {
 public:
  static constexpr const char* kStateEnding = ".state";
  static constexpr const char* kJournalEnding = ".journal";

  ResumableOutput(const std::string& path, const RunIdentity& identity, bool has_journal);

  // Moves `feed` past what the file holds, and returns the totals of that. It changes no file.
  AnalysisTotals resume(AnalysisFeed& feed, bool uses_built_in_net);
  bool has_begun() const { return progress_.output.bytes > 0; }
  void read_journal(const std::function<void(std::string_view line)>& take);

  // What --movetime came to, which later runs keep. Zero at first.
  uint64_t& timed_nodes() { return progress_.timed_nodes; }

  // `totals` are this run's.
  void write(std::string_view text, std::string_view journal, const AnalysisTotals& totals);
  // A later run with more input takes `ending` off again.
  void finish(std::string_view ending);

 private:
  struct Progress {
    AnalysisTotals totals;
    AppendFile::Mark output;  // Once it is finished, the ending counts as pending.
    AppendFile::Mark journal;
    uint64_t is_running = 1;
    uint64_t finished_checksum = 0;  // With the ending.
    uint64_t timed_nodes = 0;

    std::vector<StateFile::Row> rows();
  };

  [[noreturn]] void refuse(const std::string& cause) const;
  bool is_as_written(int version);
  void reopen();

  std::string path_;
  AppendFile file_;
  StateFile state_;
  std::optional<AppendFile> journal_;
  AnalysisTotals earlier_;
  Progress progress_;
  bool is_reopened_ = false;
};

}  // namespace foxhound
