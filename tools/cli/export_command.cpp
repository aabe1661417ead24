#include "engine/core/stopwatch.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/play/selfplay/export.hpp"
#include "tools/play/selfplay/import.hpp"

namespace foxhound::cli {
namespace {

int run_export(const Arguments& arguments) {
  const RunTimer timer;
  const ExportSettings settings{
      .format = ExportFormat(arguments.choice("format", {"text", "binary", "bullet"}).value_or(0)),
      .filter = !arguments.has("all"),
      .threads = chosen_threads(arguments)};
  const std::string output = arguments.text("output").value_or("-");
  if (output == "-") {
    if (settings.format != ExportFormat::kText)
      throw InputError("--format " + *arguments.text("format") + " needs --output");
    if (arguments.has("json")) throw InputError("--json needs --output");
    const ExportSummary done = export_positions(arguments.operands(), settings, print, log_warning);
    return done.damaged == 0 ? kExitOk : kExitCheckFailed;
  }
  const ExportSummary done = export_to_file(arguments.operands(), settings, output, log_warning);
  Summary(arguments.has("json"))
      .count("games", done.games)
      .count("positions", done.positions)
      .count("written", done.written)
      .count("damaged", done.damaged)
      .real("seconds", timer.seconds(), 3)
      .print();
  return done.damaged == 0 ? kExitOk : kExitCheckFailed;
}

int run_import(const Arguments& arguments) {
  const std::optional<std::string> output = arguments.text("output");
  if (!output) throw InputError("give --output");
  const ImportSummary done =
      import_positions(arguments.operands(), arguments.has("for-mover"), *output, log_warning);
  Summary(arguments.has("json"))
      .count("positions", done.positions)
      .count("written", done.written)
      .count("bad_records", done.bad_records)
      .print();
  return done.bad_records == 0 ? kExitOk : kExitCheckFailed;
}

}  // namespace

Command import_command() {
  return {"selfplay import",
          "Turn your own labelled chess positions into a binary export",
          "FILE...",
          {{"output", "FILE", "The file to write"},
           {"for-mover", "", "Scores and results are for the side to move, not for White"},
           kJsonFlag},
          run_import};
}

Command export_command() {
  return {"selfplay export",
          "Turn self-play games into positions for a trainer",
          "FILE...",
          {{"format", "FORMAT", "text (`FEN | score | result`, the default), binary or bullet"},
           {"output", "FILE", "The file to write (default: standard output)"},
           {"all", "", "Keep checks, noisy best moves and proven results"},
           kThreadsFlag,
           kJsonFlag},
          run_export};
}

}  // namespace foxhound::cli
