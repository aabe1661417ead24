#include "tools/cli/analysis_file.hpp"

#include "book/io/bytes.hpp"
#include "engine/core/ordinary_file.hpp"

namespace foxhound::cli {
namespace {

uint32_t checksum_of_start(const std::string& path, uint64_t bytes) {
  const std::unique_ptr<ByteStream> stream = open_file(path);
  uint32_t sum = 0;
  for (auto chunk = stream->read(); bytes > 0 && !chunk.empty(); chunk = stream->read()) {
    chunk = chunk.substr(0, bytes);
    sum = checksum(chunk, sum);
    bytes -= chunk.size();
  }
  return sum;
}

}  // namespace

std::vector<StateFile::Row> AnalysisFile::Progress::rows() {
  return {{"positions", {&positions, 1}},     {"bad-records", {&bad_records, 1}},
          {"input-items", {&place.items, 1}}, {"input-checksum", {&place.checksum, 1}},
          {"output-bytes", {&bytes, 1}},      {"output-checksum", {&checksum, 1}},
          {"running", {&is_running, 1}}};
}

AnalysisFile::AnalysisFile(const std::string& path, const RunIdentity& identity, AnalysisFeed& feed)
    : path_(path), state_(path + ".state", {"foxhound-analysis", 1, "an analysis"}, identity) {
  refuse_pipe_or_device(path);
  file_.emplace(path, FileKind{"an analysis", [](std::string_view) { return true; }});
  if (stored_bytes(path) > 0) resume(feed);
  progress_ = earlier_;
  save(true);
}

void AnalysisFile::resume(AnalysisFeed& feed) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(in_quotes(path_) + " " + cause + "; remove it, or give another --output");
  };
  if (!state_.load(earlier_.rows())) refuse("exists, with no state to resume from");
  const uint64_t size = stored_bytes(path_);
  if (size < earlier_.bytes || (size > earlier_.bytes && earlier_.is_running == 0) ||
      checksum_of_start(path_, earlier_.bytes) != earlier_.checksum) {
    refuse("has changed since it was written");
  }
  if (!feed.skip_to(earlier_.place)) refuse("holds the analysis of another input");
  file_->cut(earlier_.bytes);
}

void AnalysisFile::write(std::string_view text, const AnalysisTotals& totals) {
  constexpr Milliseconds kBetweenSaves{200};
  file_->write(text);
  progress_.positions = earlier_.positions + totals.positions;
  progress_.bad_records = earlier_.bad_records + totals.bad_records;
  progress_.place = totals.place;
  progress_.bytes += text.size();
  progress_.checksum = checksum(text, static_cast<uint32_t>(progress_.checksum));
  if (Clock::now() - last_save_ >= kBetweenSaves) save(true);
}

void AnalysisFile::save(bool is_running) {
  progress_.is_running = is_running ? 1 : 0;
  state_.save(progress_.rows());
  last_save_ = Clock::now();
}

}  // namespace foxhound::cli
