#include "protocol/service/analysis/analysis.hpp"

#include "protocol/service/reporting/escaping.hpp"

namespace foxhound {
namespace {

std::vector<std::string> moves_of(const PositionEntry& entry, std::span<const Move> moves) {
  return entry.game.value().format_line(moves, entry.style);
}

std::string played_in(const PositionEntry& entry) {
  return entry.played == Move::kNone ? "" : moves_of(entry, {&entry.played, 1}).front();
}

void set_line_members(Json& json, const SearchLine& line, const std::vector<std::string>& pv) {
  json.set("score", score_json(line.score)).set("pv", pv).set("depth", plies(line.depth));
}

void set_source_members(Json& json, const PositionEntry& entry) {
  if (entry.game_number > 0) json.set("game", entry.game_number);
  if (entry.ply > 0) json.set("ply", entry.ply);
  if (entry.played != Move::kNone) json.set("played", played_in(entry));
  if (!entry.id.empty()) json.set("id", entry.id);
}

std::string source_cells(const PositionEntry& entry) {
  const auto cell = [](int64_t number) { return number > 0 ? std::to_string(number) : ""; };
  return cell(entry.game_number) + ',' + cell(entry.ply) + ',' + csv_text(entry.id);
}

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

Json score_json(Score score) {
  Json json;
  if (is_decisive(score)) return std::move(json.set("mate", moves_to_end(score)));
  return std::move(json.set("cp", points(score)));
}

Json result_json(const AnalysisItem& item, const PositionAnalysis& analysis, bool lists_lines) {
  const std::vector<std::string> pv = moves_of(item.entry, analysis.lines.front().moves);
  Json json;
  set_source_members(json, item.entry);
  json.set("position", item.position_text).set("bestmove", pv.empty() ? Json() : Json(pv.front()));
  set_line_members(json, analysis.lines.front(), pv);
  json.set("nodes", analysis.nodes);
  if (!lists_lines) return json;
  Json lines = Json::array();
  for (const SearchLine& line : analysis.lines) {
    if (line.moves.empty()) continue;
    Json each;
    set_line_members(each, line, moves_of(item.entry, line.moves));
    lines.add(std::move(each));
  }
  return std::move(json.set("lines", std::move(lines)));
}

Json error_json(const PositionEntry& entry) {
  Json json;
  set_source_members(json, entry);
  return std::move(json.set("line", entry.line).set("error", entry.error));
}

std::string csv_header(bool lists_lines) {
  return std::string("game,ply,id,position,played,bestmove,cp,mate,depth,nodes,pv,line,error") +
         (lists_lines ? ",rank\n" : "\n");
}

std::string result_csv(const AnalysisItem& item, const PositionAnalysis& analysis,
                       bool lists_lines) {
  const std::string start =
      source_cells(item.entry) + ',' + csv_text(item.position_text) + ',' + played_in(item.entry);
  std::string rows;
  int rank = 0;
  for (const SearchLine& line : analysis.lines) {
    const std::vector<std::string> pv = moves_of(item.entry, line.moves);
    rows += start + ',' + (pv.empty() ? "" : pv.front()) + ',';
    rows += is_decisive(line.score) ? ',' + std::to_string(moves_to_end(line.score))
                                    : std::to_string(points(line.score)) + ',';
    rows += ',' + std::to_string(plies(line.depth)) + ',' + std::to_string(analysis.nodes) + ',';
    rows += joined(pv, " ");
    rows += lists_lines ? ",,," + std::to_string(++rank) + '\n' : ",,\n";
  }
  return rows;
}

std::string error_csv(const PositionEntry& entry, bool lists_lines) {
  return source_cells(entry) + ",,,,,,,,," + std::to_string(entry.line) + ',' +
         csv_text(entry.error) + (lists_lines ? ",\n" : "\n");
}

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
