#include "eval/registry/catalog.hpp"
#include "protocol/service/review/review.hpp"
#include "tools/cli/batch_flags.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"

namespace foxhound::cli {
namespace {

int run_review(const Arguments& arguments) {
  BatchSettings settings =
      batch_settings(arguments, find_game("chess"),
                     {OutputFormat::kJson, OutputFormat::kPgn, OutputFormat::kHtml});
  if (!arguments.has("nodes") && !arguments.has("depth") && !settings.move_time)
    settings.search.pattern.node_limit = kUsualReviewNodes;
  return conclude(review_file(
      settings, {arguments.text("puzzles").value_or(""), arguments.text("players").value_or("")}));
}

}  // namespace

Command review_command() {
  return {"review",
          "Mark the mistakes of chess games, and give each side's accuracy",
          "FILE",
          {{"nodes", "N", "Nodes for the first look at each position (default: 80000)"},
           {"depth", "D", "Plies for the first look"},
           {"movetime", "MS", "About this many milliseconds for the first look"},
           {"format", "FORMAT", "json, pgn or html (default: as --output ends, or json)"},
           kResumedOutputFlag,
           {"puzzles", "FILE", "Also write, as EPD, the positions where one move was needed"},
           {"players", "FILE", "Also write each player's totals, as CSV"},
           kSyzygyFlag,
           kEvalFileFlag,
           kDeviceFlag,
           kGpuIdsFlag,
           kThreadsFlag},
          run_review};
}

}  // namespace foxhound::cli
