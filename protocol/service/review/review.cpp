#include "protocol/service/review/review.hpp"

#include "engine/core/text.hpp"
#include "protocol/service/analysis/analysis.hpp"
#include "protocol/service/review/review_html.hpp"

namespace foxhound {
namespace {

// Its items are a game's positions and then its script, or else one error.
class ReviewRecord final : public Record {
 public:
  ReviewRecord(std::vector<AnalysisItem> items, const ReviewSettings& settings, ReviewForm form)
      : items_(std::move(items)), form_(form) {
    // PGN keeps the good part of a bad game.
    if (last().script && (last().error.empty() || form.format == OutputFormat::kPgn))
      review_.emplace(std::span(items_).first(items_.size() - 1), *last().script, settings);
  }

  bool has_job() const override { return review_ && review_->has_job(); }
  void next_job(Job& job) override { review_.value().next_job(job); }
  void take(size_t job_id, const JobResult& result) override {
    review_.value().take(job_id, result);
  }
  bool is_done() const override { return !review_ || review_->is_done(); }
  std::span<const AnalysisItem> items() const override { return items_; }

  void write(OutputBatch& batch, const AnalysisSinks& sinks) const override {
    const ReviewedGame game = reviewed_game();
    if (review_) {
      batch.totals.positions += items_.size() - 1;
      batch.totals.nodes += review_->nodes();
      if (form_.format == OutputFormat::kPgn) batch.text += review_pgn(game);
    }
    if (!last().error.empty()) return write_error(game, batch, sinks);
    if (game.script.result.empty()) return;
    ++batch.totals.games;
    if (form_.format == OutputFormat::kHtml) batch.text += review_html(game);
    if (form_.format == OutputFormat::kJson) {
      Json json = review_json(game);
      if (form_.json_has_pgn) json.set("pgn", review_pgn(game));
      batch.text += json.line();
    }
    for (const Side side : {chess::kWhite, chess::kBlack})
      batch.journal += "player " + PlayerTotals::line_for(game, side) + '\n';
    for (const std::string& line : puzzle_lines(game)) batch.journal += "puzzle " + line + '\n';
  }

 private:
  const PositionEntry& last() const { return items_.back().entry; }

  ReviewedGame reviewed_game() const {
    ReviewedGame game{last().game_number,
                      last().script ? without_review(*last().script) : PgnScript{}, last().style};
    if (review_) game.moves = review_->moves();
    for (const ReviewedMove& move : game.moves) {
      if (move.move == Move::kNull || move.best.moves.empty()) continue;
      game.sides[index(move.position.side())].add(move.loss, move.best.score, move.played.score,
                                                  move.mark);
    }
    return game;
  }

  void write_error(const ReviewedGame& game, OutputBatch& batch, const AnalysisSinks& sinks) const {
    ++batch.totals.bad_records;
    std::string message = last().error;
    if (last().script) {
      message += ", in game " + std::to_string(game.number) + ", " +
                 in_quotes(game.tag("White") + " - " + game.tag("Black"));
    }
    sinks.warn(last().line, message);
    if (form_.format == OutputFormat::kJson) batch.text += error_json(last()).line();
    if (form_.format == OutputFormat::kHtml)
      batch.text += html_error("Line " + std::to_string(last().line) + ": " + message);
  }

  std::vector<AnalysisItem> items_;
  ReviewForm form_;
  std::optional<GameReview> review_;
};

bool holds_puzzles(std::string_view start) {
  const std::string_view first = start.substr(0, start.find('\n'));
  return first.find(" bm ") != first.npos && first.find("; id \"game ") != first.npos;
}

bool holds_players(std::string_view start) { return text_starts_with(start, "name,games,"); }

AnalysisTotals review_rest(BatchRun& run, const BatchSettings& settings, bool finds_puzzles) {
  if (!run.has_work()) return {};
  const ReviewSettings review(*settings.game, run.search(), finds_puzzles);
  JobRunner& runner = run.open_runner(review.largest_job());
  return review_games(run.feed(), runner, review, {settings.format}, run.sinks());
}

}  // namespace

AnalysisTotals review_games(AnalysisFeed& feed, JobRunner& runner, const ReviewSettings& settings,
                            ReviewForm form, const AnalysisSinks& sinks) {
  std::vector<AnalysisItem> items;
  const auto take = [&](AnalysisItem item) -> std::unique_ptr<Record> {
    if (items.emplace_back(std::move(item)).entry.game) return nullptr;
    return std::make_unique<ReviewRecord>(std::exchange(items, {}), settings, form);
  };
  return search_records(feed, runner, {take, true}, sinks);
}

BatchReport review_file(const BatchSettings& settings, const ReviewFiles& files) {
  check_outputs({settings.input, settings.eval_file},
                {settings.output, files.puzzles, files.players});
  std::optional<WholeFile> puzzles;
  std::optional<WholeFile> players;
  if (!files.puzzles.empty())
    puzzles.emplace(files.puzzles, FileKind{"a review's puzzles", holds_puzzles});
  if (!files.players.empty())
    players.emplace(files.players, FileKind{"a review's players", holds_players});
  PlayerTotals totals;
  const auto take_journal = [&](std::string_view lines) {
    while (!lines.empty()) {
      std::string_view line = lines.substr(0, lines.find('\n'));
      lines.remove_prefix(lesser(line.size() + 1, lines.size()));
      if (take_word(line) == "player") {
        totals.add(line);
      } else if (puzzles) {
        puzzles->write(std::string(trim(line)) + '\n');
      }
    }
  };
  const bool is_html = settings.format == OutputFormat::kHtml;
  BatchRun run(settings, {.positions = PgnPositions::kAllThenScript,
                          .beginning = is_html ? html_beginning() : "",
                          .identity = {{"puzzles", puzzles ? "yes" : "no"}},
                          .other_outputs = {files.puzzles, files.players},
                          .take_journal = take_journal});
  const AnalysisTotals done = review_rest(run, settings, puzzles.has_value());
  BatchReport report = run.finish(done, is_html ? html_ending(totals) : "");
  if (puzzles) puzzles->commit();
  if (players) {
    players->write(totals.csv());
    players->commit();
  }
  report.summary += totals.table();
  return report;
}

BatchReport annotate_file(const BatchSettings& settings) {
  BatchRun run(settings, {.positions = PgnPositions::kAllThenScript});
  return run.finish(review_rest(run, settings, false));
}

}  // namespace foxhound
