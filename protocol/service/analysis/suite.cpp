#include "protocol/service/analysis/suite.hpp"

#include "book/positions/position_reader.hpp"
#include "book/positions/suite_answers.hpp"
#include "engine/games/chess/notation.hpp"
#include "protocol/service/analysis/analysis.hpp"
#include "protocol/service/reporting/log.hpp"
#include "protocol/service/session/options.hpp"

namespace foxhound {
namespace {

void set_up_suite_session(Session& session, const SuiteSettings& settings) {
  session.set_game(*settings.game);
  session.set_eval_file(settings.eval_file);
  session.set_threads(settings.threads);
  session.set_device(settings.device);
  if (settings.syzygy) session.set_syzygy_path(*settings.syzygy);
  session.play_settings().move_overhead = Milliseconds(0);
  set_options(session, settings.options);
  if (session.game().rules().name() != Notation<chess::Position>::kName)
    throw InputError("--suite applies only to chess");
  if (session.device().choice == DeviceChoice::kGpu) {
    session.require_device();
  } else {
    session.prepare();
  }
}

Json take_test(Session& session, SearchLimits limits, const AnalysisItem& item,
               const SuiteAnswers& answers, SuiteScore& score) {
  session.clear();
  session.set_position(item.entry.game.value());
  limits.start = Clock::now();
  const SearchReport report = session.search(limits, SearchSignals{}, nullptr);
  const SearchLine& line = report.lines[0];
  const Move move = line.moves.empty() ? Move::kNone : line.moves[0];
  const bool is_solved = answers.is_solved_by(move, line.score);
  ++score.positions;
  score.solved += is_solved ? 1 : 0;
  score.points += answers.points_for(move);
  score.most_points += answers.most_points();
  score.mates += answers.mate ? 1 : 0;
  score.mates_found += answers.mate_is_found_by(line.score) ? 1 : 0;

  Json json = result_json(item, {.lines = {line}, .nodes = report.all_nodes()}, false);
  json.set("solved", is_solved);
  if (!answers.points.empty()) json.set("points", answers.points_for(move));
  return json;
}

// Nothing, with the cause in `entry`, if the record is bad.
std::optional<SuiteAnswers> answers_of(PositionEntry& entry, std::string_view line) {
  try {
    if (entry.game) return SuiteAnswers::parse(entry.game->state().as<chess::Position>(), line);
  } catch (const InputError& error) {
    entry.error = error.what();
  }
  return std::nullopt;
}

}  // namespace

SuiteScore run_suite(const SuiteSettings& settings) {
  const Rules& rules = settings.game->rules();
  PositionReader reader(LineReader(settings.input), rules, PgnPositions::kFinal);
  Session session([](const std::string& message) { log_note(message); });
  set_up_suite_session(session, settings);

  const Clock::time_point start = Clock::now();
  SuiteScore score;
  while (std::optional<PositionEntry> entry = reader.next()) {
    for (const std::string& warning : entry->warnings)
      log_warning("line " + std::to_string(entry->line) + ": " + warning);
    if (const std::optional<SuiteAnswers> answers = answers_of(*entry, reader.position_line())) {
      std::string position = rules.format_position(entry->game->state());
      const AnalysisItem item{std::move(*entry), std::move(position), {}, 0};
      settings.print(take_test(session, settings.limits, item, *answers, score).line());
    } else {
      ++score.bad_records;
      settings.print(error_json(*entry).line());
    }
  }
  if (score.positions == 0) throw InputError("the suite holds no position with an answer");
  score.used_gpu = session.has_gpu();
  score.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return score;
}

}  // namespace foxhound
