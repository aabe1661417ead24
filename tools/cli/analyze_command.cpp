#include <filesystem>
#include <limits>

#include "engine/core/text.hpp"
#include "protocol/service/analysis/analysis.hpp"
#include "protocol/service/analysis/suite.hpp"
#include "protocol/service/review/review.hpp"
#include "tools/cli/batch_flags.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"

namespace foxhound::cli {
namespace {

void refuse_flags(const Arguments& arguments, std::initializer_list<std::string_view> flags,
                  std::string_view reason) {
  for (const std::string_view flag : flags) {
    if (arguments.has(flag)) throw InputError("--" + std::string(flag) + std::string(reason));
  }
}

void require_limit(const Arguments& arguments) {
  if (!arguments.has("nodes") && !arguments.has("depth") && !arguments.has("movetime"))
    throw InputError("give --nodes, --depth or --movetime to limit the search");
}

void read_search_kind(const Arguments& arguments, BatchSettings& settings) {
  Job& job = settings.search.pattern;
  job.kind = chosen_job_kind(arguments);
  if (job.kind == JobKind::kSelective) {
    require_limit(arguments);
  } else {
    refuse_flags(arguments, {"width", "lines", "syzygy", "movetime"},
                 " applies only to --search selective");
  }
  if (job.kind == JobKind::kMinimax && (arguments.has("nodes") || !arguments.has("depth")))
    throw InputError("--search minimax needs --depth, and takes no --nodes");
  if (job.kind == JobKind::kStatic || job.kind == JobKind::kQuiescence) {
    job.depth = Depth::kZero;
    job.node_limit = kNoNodeLimit;
  }
  if (const auto width = arguments.integer("width", 1, std::numeric_limits<uint8_t>::max()))
    job.selectivity.width = static_cast<uint8_t>(*width);
  settings.search.lines = static_cast<int>(arguments.integer("lines", 1, kMaxMoves).value_or(0));
}

SuiteSettings suite_settings(const Arguments& arguments) {
  refuse_flags(arguments, {"lines", "format", "output", "search", "width", "no-service-lookups"},
               " does not apply to --suite");
  require_limit(arguments);
  SuiteSettings settings;
  settings.input = arguments.operands().front();
  settings.game = &chosen_game(arguments);
  settings.eval_file = arguments.text(kEvalFileFlag.name).value_or("default");
  settings.syzygy = arguments.text(kSyzygyFlag.name);
  settings.threads = chosen_threads(arguments);
  settings.device = {.choice = chosen_device(arguments), .gpus = chosen_gpus(arguments)};
  for (const std::string& setting : arguments.texts("option")) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos)
      throw InputError("--option " + in_quotes(setting) + " is not NAME=VALUE");
    settings.options.emplace_back(setting.substr(0, equals), setting.substr(equals + 1));
  }
  settings.limits.nodes = arguments.integer("nodes", 1, std::numeric_limits<int64_t>::max());
  settings.limits.depth = arguments.integer("depth", 1, plies(Depth::kMax));
  settings.limits.move_time = chosen_move_time(arguments);
  settings.print = print_at_once;
  return settings;
}

int print_suite_score(const SuiteScore& score) {
  Summary(true)
      .count("positions", score.positions)
      .count("solved", score.solved)
      .count("points", score.points)
      .count("most_points", score.most_points)
      .count("mates", score.mates)
      .count("mates_found", score.mates_found)
      .count("bad_records", score.bad_records)
      .word("device", score.used_gpu ? "gpu" : "cpu")
      .real("seconds", score.seconds, 3)
      .print();
  return score.bad_records == 0 ? kExitOk : kExitCheckFailed;
}

// It may also be compressed.
bool names_sgf(const std::filesystem::path& path) {
  return equals_ignoring_case(path.extension().string(), ".sgf") ||
         equals_ignoring_case(path.stem().extension().string(), ".sgf");
}

int run_analyze(const Arguments& given) {
  if (given.has("suite")) return print_suite_score(run_suite(suite_settings(given)));
  refuse_flags(given, {"option"}, " applies only to --suite");
  Arguments arguments = given;
  // Go's rules take a position of any size.
  if (names_sgf(given.operands().front())) arguments.set_default(kGameFlag.name, "go19");
  BatchSettings settings =
      batch_settings(arguments, chosen_game(arguments),
                     {OutputFormat::kJson, OutputFormat::kCsv, OutputFormat::kPgn});
  read_search_kind(arguments, settings);
  return conclude(settings.format == OutputFormat::kPgn ? annotate_file(settings)
                                                        : analyze_file(settings));
}

}  // namespace

Command analyze_command() {
  return {
      "analyze", "Search each position of a FEN, EPD, CSV, PGN or SGF file", "FILE",
      with_device_flags(
          kGpuIdsFlag,
          {{"nodes", "N", "Nodes for each position"},
           {"depth", "D", "Plies for each position"},
           {"movetime", "MS", "About this many milliseconds for each position"},
           {"lines", "K", "Give a line for each of the best K moves"},
           {"format", "FORMAT",
            "json, csv, or pgn to annotate games (default: as --output ends, or json)"},
           kResumedOutputFlag,
           kSyzygyFlag,
           {"suite", "",
            "Search one position at a time with the whole engine, and score its answers"},
           {"option", "NAME=VALUE", "With --suite, set one of the engine's options", true},
           kSearchFlag,
           {"width", "K", "Search only the best K moves at each node"},
           kGameFlag,
           kEvalFileFlag,
           {"no-service-lookups", "", "Let the GPU's compute warps do their own hash lookups"}}),
      run_analyze};
}

}  // namespace foxhound::cli
