#include "tools/cli/analyze_suite.hpp"

#include <limits>

#include "book/positions/position_reader.hpp"
#include "book/positions/suite_answers.hpp"
#include "engine/games/chess/notation.hpp"
#include "protocol/service/analysis/analysis_json.hpp"
#include "protocol/service/reporting/log.hpp"
#include "protocol/service/session/options.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/summary.hpp"
#include "tools/play/games/run_timer.hpp"

namespace foxhound::cli {
namespace {

struct SuiteScore {
  uint64_t positions = 0;
  uint64_t solved = 0;
  uint64_t points = 0;
  uint64_t most_points = 0;
  uint64_t mates = 0;
  uint64_t mates_found = 0;
  uint64_t bad_records = 0;
};

SearchLimits suite_limits(const Arguments& arguments) {
  constexpr int64_t kDayMilliseconds = 86'400'000;
  SearchLimits limits;
  limits.nodes = arguments.integer("nodes", 1, std::numeric_limits<int64_t>::max());
  limits.depth = arguments.integer("depth", 1, plies(Depth::kMax));
  if (const auto time = arguments.integer("movetime", 1, kDayMilliseconds))
    limits.move_time = Milliseconds(*time);
  if (!limits.nodes && !limits.depth && !limits.move_time)
    throw InputError("give --movetime, --nodes or --depth to limit the search");
  return limits;
}

void set_up_suite_session(Session& session, const Arguments& arguments) {
  session.set_game(chosen_game(arguments));
  session.set_eval_file(arguments.text(kEvalFileFlag.name).value_or("default"));
  session.set_threads(chosen_threads(arguments));
  session.set_device({.choice = chosen_device(arguments), .gpus = chosen_gpus(arguments)});
  if (const auto folders = arguments.text("syzygy")) session.set_syzygy_path(*folders);
  session.play_settings().move_overhead = Milliseconds(0);
  std::vector<std::pair<std::string, std::string>> options;
  for (const std::string& setting : arguments.texts("option")) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos)
      throw InputError("--option " + in_quotes(setting) + " is not NAME=VALUE");
    options.emplace_back(setting.substr(0, equals), setting.substr(equals + 1));
  }
  set_options(session, options);
  if (session.game().rules().name() != Notation<chess::Position>::kName)
    throw InputError("--suite applies only to chess");
  if (session.device().choice == DeviceChoice::kGpu) {
    session.require_device();
  } else {
    session.prepare();
  }
}

// Returns the position's line of output.
std::string take_test(Session& session, SearchLimits limits, const AnalysisItem& item,
                      const SuiteAnswers& answers, SuiteScore& score) {
  session.clear();
  session.set_position(*item.entry.game);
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

  std::string marks = is_solved ? R"(,"solved":true)" : R"(,"solved":false)";
  if (!answers.points.empty()) marks += R"(,"points":)" + std::to_string(answers.points_for(move));
  if (!answers.id.empty()) append_json_string(marks += R"(,"id":)", answers.id);
  std::string json;
  append_result_line(json, item, {.lines = {line}, .nodes = report.all_nodes()}, false, marks);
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

int run_suite(const Arguments& arguments) {
  const SearchLimits limits = suite_limits(arguments);
  const Rules& rules = chosen_game(arguments).rules();
  PositionReader reader(LineReader(arguments.operands().front()), rules, PgnPositions::kFinal);
  Session session([](const std::string& message) { log_note(message); });
  set_up_suite_session(session, arguments);

  const RunTimer timer;
  SuiteScore score;
  while (std::optional<PositionEntry> entry = reader.next()) {
    for (const std::string& warning : entry->warnings)
      log_warning("line " + std::to_string(entry->line) + ": " + warning);
    std::string json;
    if (const std::optional<SuiteAnswers> answers = answers_of(*entry, reader.position_line())) {
      std::string position = rules.format_position(entry->game->state());
      json = take_test(session, limits, {std::move(*entry), std::move(position), {}, 0}, *answers,
                       score);
    } else {
      ++score.bad_records;
      append_error_line(json, *entry);
    }
    print(json);
    flush_output();
  }
  if (score.positions == 0) throw InputError("the suite holds no position with an answer");
  Summary(true)
      .count("positions", score.positions)
      .count("solved", score.solved)
      .count("points", score.points)
      .count("most_points", score.most_points)
      .count("mates", score.mates)
      .count("mates_found", score.mates_found)
      .count("bad_records", score.bad_records)
      .word("device", session.has_gpu() ? "gpu" : "cpu")
      .real("seconds", timer.seconds(), 3)
      .print();
  return score.bad_records == 0 ? kExitOk : kExitCheckFailed;
}

}  // namespace foxhound::cli
