#include <iomanip>
#include <limits>
#include <sstream>

#include "book/io/bytes.hpp"
#include "book/syzygy/syzygy.hpp"
#include "engine/core/platform.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/cli/analysis_file.hpp"
#include "tools/cli/analyze_suite.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/runner_choice.hpp"

namespace foxhound::cli {
namespace {

void refuse_flags(const Arguments& arguments, std::initializer_list<std::string_view> flags,
                  std::string_view reason) {
  for (const std::string_view flag : flags) {
    if (arguments.has(flag)) throw InputError("--" + std::string(flag) + std::string(reason));
  }
}

Job analysis_job(const Arguments& arguments) {
  const auto nodes = arguments.integer("nodes", 1, std::numeric_limits<int64_t>::max());
  const auto depth = arguments.integer("depth", 1, plies(kJobMaxDepth));
  const auto width = arguments.integer("width", 1, std::numeric_limits<uint8_t>::max());
  Job job;
  job.kind = chosen_job_kind(arguments);
  if (job.kind == JobKind::kSelective && !nodes && !depth) {
    throw InputError("give --nodes or --depth to limit the search");
  }
  if (job.kind == JobKind::kMinimax && (nodes || !depth)) {
    throw InputError("--search minimax needs --depth, and takes no --nodes");
  }
  if (job.kind != JobKind::kSelective)
    refuse_flags(arguments, {"width", "lines", "syzygy"}, " applies only to --search selective");
  if (job.kind == JobKind::kStatic || job.kind == JobKind::kQuiescence) {
    job.depth = Depth::kZero;
    return job;
  }
  if (nodes) job.node_limit = *nodes;
  if (depth) job.depth = Depth(*depth);
  if (width) job.selectivity.width = static_cast<uint8_t>(*width);
  return job;
}

AnalysisSettings analysis_settings(const Arguments& arguments) {
  AnalysisSettings settings{analysis_job(arguments)};
  settings.lines = static_cast<int>(arguments.integer("lines", 1, kMaxMoves).value_or(0));
  const bool names_pgn = arguments.text("output").value_or("").ends_with(".pgn");
  settings.annotates_games = arguments.choice("format", {"json", "pgn"}).value_or(names_pgn) == 1;
  return settings;
}

syzygy::OpenedTables chosen_tables(const Arguments& arguments) {
  const std::optional<std::string> folders = arguments.text("syzygy");
  if (!folders) return {};
  Warnings warnings;
  syzygy::OpenedTables opened = syzygy::open_tables(*folders, warnings);
  for (const std::string& warning : warnings) log_warning(warning);
  if (!opened.tablebase) throw InputError("--syzygy " + opened.summary);
  if (&opened.tablebase->rules() != &chosen_game(arguments).rules()) {
    throw InputError("--syzygy applies only to chess");
  }
  log_note(opened.summary);
  return opened;
}

// All that decides the output, which the device and the threads do not.
RunIdentity analysis_identity(const AnalysisSettings& settings, const Rules& rules,
                              const Profile& profile, const std::string& tables) {
  const Job& job = settings.pattern;
  const std::span weights =
      profile.weights ? std::span(*profile.weights) : std::span<const WeightBlock>();
  const std::string_view net(reinterpret_cast<const char*>(weights.data()), weights.size_bytes());
  return {{"release", FOXHOUND_VERSION},
          {"game", std::string(rules.name())},
          {"search", std::to_string(static_cast<int>(job.kind))},
          {"nodes", std::to_string(job.node_limit)},
          {"depth", std::to_string(plies(job.depth))},
          {"width", std::to_string(job.selectivity.width)},
          {"lines", std::to_string(settings.lines)},
          {"format", settings.annotates_games ? "pgn" : "json"},
          {"eval-file", std::to_string(checksum(net))},
          {"syzygy", tables}};
}

std::string describe_totals(const AnalysisTotals& totals, Clock::time_point start) {
  const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
  std::ostringstream text;
  text << std::fixed << totals.positions
       << (totals.positions == 1 ? " position, " : " positions, ");
  if (totals.bad_records > 0) {
    text << totals.bad_records << (totals.bad_records == 1 ? " bad record, " : " bad records, ");
  }
  text << totals.nodes << " nodes, " << std::setprecision(3) << seconds << " seconds, "
       << std::setprecision(0) << static_cast<double>(totals.nodes) / seconds << " nodes/s";
  return text.str();
}

std::string describe_gpu_work(const gpu::BatchCounts& counts) {
  std::ostringstream text;
  if (counts.lookups > 0) {
    text << "; service warps served " << std::fixed << std::setprecision(1)
         << 100 * static_cast<double>(counts.served_lookups) / static_cast<double>(counts.lookups)
         << "% of " << counts.lookups << " lookups";
  }
  if (counts.cpu_jobs > 0) text << "; the CPU searched " << counts.cpu_jobs << " of the positions";
  return text.str();
}

AnalysisSinks standard_sinks(Clock::time_point start, std::optional<AnalysisFile>& file) {
  AnalysisSinks sinks;
  sinks.write = [start, &file, last_progress = start](std::string_view text,
                                                      const AnalysisTotals& totals) mutable {
    if (file) {
      file->write(text, totals);
    } else {
      print(text);
      flush_output();
    }
    if (Clock::now() - last_progress < std::chrono::seconds(5)) return;
    last_progress = Clock::now();
    if (standard_error_is_terminal()) log_note("so far " + describe_totals(totals, start));
  };
  sinks.warn = [](int64_t line, const std::string& message) {
    log_warning("line " + std::to_string(line) + ": " + message);
  };
  return sinks;
}

int run_analyze(const Arguments& arguments) {
  if (arguments.has("suite")) {
    refuse_flags(arguments, {"lines", "format", "output", "search", "width", "no-service-lookups"},
                 " does not apply to --suite");
    return run_suite(arguments);
  }
  refuse_flags(arguments, {"movetime", "option"}, " applies only to --suite");
  const Clock::time_point start = Clock::now();
  AnalysisSettings settings = analysis_settings(arguments);
  const Rules& rules = chosen_game(arguments).rules();
  const std::string& path = arguments.operands().front();
  AnalysisFeed feed(
      [&](std::stop_token stop) { return open_file(path, std::move(stop)); }, rules,
      settings.annotates_games ? PgnPositions::kAllThenScript : PgnPositions::kBeforeEachMove);
  const Profile profile = chosen_profile(arguments);
  const syzygy::OpenedTables tables = chosen_tables(arguments);
  settings.tablebase = tables.tablebase.get();
  const ChosenRunner runner = open_chosen_runner(arguments, {profile}, settings.pattern,
                                                 !arguments.has("no-service-lookups"));
  std::optional<AnalysisFile> file;
  if (const std::string output = arguments.text("output").value_or("-"); output != "-") {
    check_outputs({path}, {output, output + ".state"});
    file.emplace(output, analysis_identity(settings, rules, profile, tables.summary), feed);
  }
  const uint64_t earlier_positions = file ? file->earlier_positions() : 0;
  if (earlier_positions > 0)
    log_note("resuming after " + std::to_string(earlier_positions) + " positions");

  const AnalysisTotals totals =
      analyze_positions(feed, *runner.jobs, settings, standard_sinks(start, file));
  if (file) file->finish();
  feed.check_ending();
  const uint64_t bad_records = totals.bad_records + (file ? file->earlier_bad_records() : 0);
  if (earlier_positions + totals.positions + bad_records == 0)
    log_warning("the input holds no position");
  log_note(describe_totals(totals, start) + " on " + runner.description +
           (runner.gpu != nullptr ? describe_gpu_work(runner.gpu->counts()) : ""));
  return bad_records == 0 ? kExitOk : kExitCheckFailed;
}

}  // namespace

Command analyze_command() {
  return {
      "analyze",
      "Search each position of a FEN, EPD or PGN file, for JSON lines or annotated PGN",
      "FILE",
      {{"nodes", "N", "Nodes for each position"},
       {"depth", "D", "Plies for each position"},
       {"lines", "K", "Give a line for each of the best K moves"},
       {"format", "FORMAT",
        "json, or pgn to annotate games (default: json, unless --output ends in .pgn)"},
       {"output", "FILE", "Write to this file. The same command resumes a run that was stopped"},
       {"syzygy", "FOLDERS", "Take the moves and scores of endgames from these Syzygy tables"},
       {"suite", "", "Search one position at a time with the whole engine, and score its answers"},
       {"movetime", "MS", "With --suite, milliseconds for each position"},
       {"option", "NAME=VALUE", "With --suite, set one of the engine's options", true},
       kSearchFlag,
       {"width", "K", "Search only the best K moves at each node"},
       kGameFlag,
       kEvalFileFlag,
       kDeviceFlag,
       kGpuIdsFlag,
       kThreadsFlag,
       {"no-service-lookups", "", "Let the GPU's compute warps do their own hash lookups"}},
      run_analyze};
}

}  // namespace foxhound::cli
