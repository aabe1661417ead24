#include "protocol/service/analysis/resumable_output.hpp"

#include "engine/core/ordinary_file.hpp"

namespace foxhound {
namespace {

constexpr int kAnalysisStateVersion = 2;

// Its state tells whether it is this run's.
constexpr FileKind kCheckedByState{"an analysis", [](std::string_view /*start*/) { return true; }};
constexpr FileKind kJournalFile{"a review's journal", [](std::string_view start) {
                                  return start.starts_with("player ") ||
                                         start.starts_with("puzzle ");
                                }};

const std::string& ordinary(const std::string& path) {
  refuse_pipe_or_device(path);
  return path;
}

}  // namespace

std::vector<StateFile::Row> ResumableOutput::Progress::rows() {
  return {{"games", {&totals.games, 1}},
          {"positions", {&totals.positions, 1}},
          {"bad-records", {&totals.bad_records, 1}},
          {"input-items", {&totals.place.items, 1}},
          {"input-checksum", {&totals.place.checksum, 1}},
          {"input-details", {&totals.place.details, 1}},
          {"output-bytes", {&output.bytes, 1}},
          {"output-checksum", {&output.checksum, 1}},
          {"output-pending", {&output.pending, 1}},
          {"journal-bytes", {&journal.bytes, 1}},
          {"journal-checksum", {&journal.checksum, 1}},
          {"journal-pending", {&journal.pending, 1}},
          {"running", {&is_running, 1}},
          {"finished-checksum", {&finished_checksum, 1}},
          {"timed-nodes", {&timed_nodes, 1}}};
}

ResumableOutput::ResumableOutput(const std::string& path, const RunIdentity& identity,
                                 bool has_journal)
    : path_(path),
      file_(ordinary(path), kCheckedByState),
      state_(path + kStateEnding, {"foxhound-analysis", kAnalysisStateVersion, "an analysis"},
             identity) {
  if (has_journal) journal_.emplace(ordinary(path + kJournalEnding), kJournalFile);
}

void ResumableOutput::refuse(const std::string& cause) const {
  throw InputError(in_quotes(path_) + " " + cause + "; remove it, or give another --output");
}

AnalysisTotals ResumableOutput::resume(AnalysisFeed& feed, bool uses_built_in_net) {
  if (file_.size() == 0) return {};
  StateFile::Stored stored = state_.read(progress_.rows());
  if (stored.version == 0) refuse("exists, with no state to resume from");
  const bool is_older =
      std::erase(stored.changed, "release") > 0 || stored.version < kAnalysisStateVersion;
  if (is_older && uses_built_in_net) std::erase(stored.changed, "eval-file");
  if (!stored.changed.empty()) refuse("was made with other settings: " + stored.changed.front());
  if (is_older && progress_.is_running != 0) refuse("was left unfinished by another release");
  if (!is_as_written(stored.version)) refuse("has changed since it was written");

  const FeedPlace& written = progress_.totals.place;
  FeedPlace reached = feed.skip(written.items);
  if (stored.version == 1) reached.details = written.details;
  if (reached != written) refuse("holds the analysis of another input");
  if (is_older && feed.has_more()) refuse("was finished by another release, and cannot grow");
  return earlier_ = progress_.totals;
}

bool ResumableOutput::is_as_written(int version) {
  if (!file_.matches(progress_.output) || (journal_ && !journal_->matches(progress_.journal)))
    return false;
  return progress_.is_running != 0 || version == 1 ||
         file_.mark().checksum == progress_.finished_checksum;
}

void ResumableOutput::read_journal(const std::function<void(std::string_view line)>& take) {
  LineReader lines(path_ + kJournalEnding);
  for (uint64_t bytes = 0; bytes < progress_.journal.bytes;) {
    const std::string line = std::string(lines.next().value_or("")) + '\n';
    take(line);
    bytes += line.size();
  }
}

// Takes off the ending, and what a killed run wrote after its last state.
void ResumableOutput::reopen() {
  if (std::exchange(is_reopened_, true)) return;
  if (std::exchange(progress_.is_running, 1) == 0) state_.save(progress_.rows());
  file_.cut(progress_.output.bytes);
  if (journal_) journal_->cut(progress_.journal.bytes);
}

void ResumableOutput::write(std::string_view text, std::string_view journal,
                            const AnalysisTotals& totals) {
  reopen();
  const auto save = [&](std::string_view pending_text, std::string_view pending_journal) {
    progress_.output = file_.mark(pending_text);
    if (journal_) progress_.journal = journal_->mark(pending_journal);
    state_.save(progress_.rows());
  };
  save(text, journal);
  file_.write(text);
  if (journal_) journal_->write(journal);
  progress_.totals = {earlier_.games + totals.games, earlier_.positions + totals.positions,
                      earlier_.bad_records + totals.bad_records, 0, totals.place};
  save({}, {});
}

void ResumableOutput::finish(std::string_view ending) {
  if (progress_.is_running == 0) return;
  reopen();
  progress_.output = file_.mark(ending);
  if (!ending.empty()) state_.save(progress_.rows());
  file_.write(ending);
  progress_.finished_checksum = file_.mark().checksum;
  progress_.is_running = 0;
  state_.save(progress_.rows());
}

}  // namespace foxhound
