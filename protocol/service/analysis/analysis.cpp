#include "protocol/service/analysis/analysis.hpp"

#include "protocol/service/analysis/analysis_rows.hpp"

namespace foxhound {
namespace {

class PositionRecord final : public Record {
 public:
  PositionRecord(AnalysisItem item, const AnalysisSettings& settings, OutputFormat format)
      : item_(std::move(item)),
        lists_lines_(settings.lines > 0),
        is_csv_(format == OutputFormat::kCsv) {
    if (item_.entry.game) search_.emplace(*item_.entry.game, settings);
  }

  bool has_job() const override { return search_ && search_->has_job(); }
  void next_job(Job& job) override { search_.value().next_job(job); }
  void take(size_t /*job_id*/, const JobResult& result) override { search_.value().take(result); }
  bool is_done() const override { return !search_ || search_->is_done(); }
  std::span<const AnalysisItem> items() const override { return {&item_, 1}; }

  void write(OutputBatch& batch, const AnalysisSinks& /*sinks*/) const override {
    if (!search_) {
      ++batch.totals.bad_records;
      batch.text += is_csv_ ? error_csv(item_.entry, lists_lines_) : error_json(item_.entry).line();
      return;
    }
    const PositionAnalysis& analysis = search_->analysis();
    ++batch.totals.positions;
    batch.totals.nodes += analysis.nodes;
    batch.text += is_csv_ ? result_csv(item_, analysis, lists_lines_)
                          : result_json(item_, analysis, lists_lines_).line();
  }

 private:
  AnalysisItem item_;
  std::optional<PositionSearch> search_;
  bool lists_lines_;
  bool is_csv_;
};

}  // namespace

AnalysisTotals analyze_positions(AnalysisFeed& feed, JobRunner& runner,
                                 const AnalysisSettings& settings, OutputFormat format,
                                 const AnalysisSinks& sinks) {
  const auto take = [&](AnalysisItem item) {
    return std::make_unique<PositionRecord>(std::move(item), settings, format);
  };
  return search_records(feed, runner, {take, settings.lines > 1 || settings.tablebase != nullptr},
                        sinks);
}

BatchReport analyze_file(const BatchSettings& settings) {
  const bool is_csv = settings.format == OutputFormat::kCsv;
  BatchRun run(settings, {.beginning = is_csv ? csv_header(settings.search.lines > 0) : ""});
  if (!run.has_work()) return run.finish({});
  JobRunner& runner = run.open_runner(run.search().pattern);
  return run.finish(
      analyze_positions(run.feed(), runner, run.search(), settings.format, run.sinks()));
}

}  // namespace foxhound
