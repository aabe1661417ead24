#include <limits>

#include "engine/core/text.hpp"
#include "engine/perft/perft_table.hpp"
#include "protocol/uci/report_lines.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/perft/perft_tasks.hpp"

namespace foxhound::cli {
namespace {

// The members that every JSON result has.
Summary perft_json(const PerftTotals& totals, size_t table_mib) {
  const auto counted = static_cast<double>(totals.leaves - totals.resumed_leaves);
  Summary json(true);
  json.word("device", totals.is_gpu ? "gpu" : "cpu").real("seconds", totals.seconds, 6);
  json.count("nodes", totals.leaves)
      .real("nps", totals.seconds > 0 ? counted / totals.seconds : 0, 0);
  return json.count("hash", table_mib);
}

void print_nodes(const PerftTotals& totals) {
  print_line("Nodes searched: " + leaves_text(totals.leaves));
}

int print_count(const PerftCount& found, const GameRecord& game, const PerftSettings& settings,
                bool divide, bool json) {
  const MoveStyle style = style_for(game.rules(), game.state());
  if (!json) {
    print_line(text::perft_lines(found.result, game, style));
    return kExitOk;
  }
  Summary branches(true);
  for (const PerftBranch& branch : found.result.branches)
    branches.count(game.rules().format_move(game.state(), branch.move, style), branch.leaves);
  Summary summary = perft_json(found.totals, settings.table_mib);
  (divide ? summary.object("divide", branches) : summary).print();
  return kExitOk;
}

int print_last_moves(const LastMovesCount& found, bool json) {
  Summary summary = json ? perft_json(found.totals, 0) : Summary(false);
  summary.count("captures", found.moves.captures).count("en_passant", found.moves.en_passant);
  summary.count("castles", found.moves.castles).count("promotions", found.moves.promotions);
  summary.count("checks", found.moves.checks).count("mates", found.moves.mates).print();
  if (!json) print_nodes(found.totals);
  return kExitOk;
}

void print_difference(const PerftDifference& found) {
  const auto print_moves = [](const std::string& label, const std::vector<std::string>& moves) {
    if (!moves.empty()) print_line(label + " " + joined(moves, " "));
  };
  print_line("Position: " + found.position);
  print_moves("After:", found.line);
  print_moves("Missing:", found.missing);
  print_moves("Extra:", found.extra);
  if (found.missing.empty() && found.extra.empty()) {
    print_line("The engine lists the right moves here, but its counts do not add up.");
  }
}

int print_comparison(const PerftComparison& compared, const PerftSettings& settings, bool json) {
  const std::optional<PerftDifference>& found = compared.difference;
  if (json) {
    Summary summary = perft_json(compared.totals, settings.table_mib).json("agrees", !found);
    if (found) {
      summary.word("position", found->position).json("after", found->line);
      summary.json("missing", found->missing).json("extra", found->extra);
    }
    summary.print();
  } else {
    found ? print_difference(*found) : print_line("The engine agrees.");
    print_nodes(compared.totals);
  }
  return found ? kExitCheckFailed : kExitOk;
}

Json differences_json(const PerftSuiteReport& report) {
  Json differences = Json::array();
  for (const auto& [line, depth, found] : report.differences) {
    Json one;
    one.set("line", line).set("depth", depth).set("position", found.position);
    one.set("after", found.line).set("missing", found.missing).set("extra", found.extra);
    differences.add(std::move(one));
  }
  return differences;
}

int print_perft_suite(const PerftSuiteReport& report, const PerftSettings& settings, bool json) {
  using std::to_string;
  if (json) {
    Summary summary = perft_json(report.totals, settings.table_mib);
    summary.count("passed", report.passed).count("failed", report.failed);
    summary.count("skipped", report.skipped).count("bad_lines", report.bad_lines);
    summary.json("differences", differences_json(report)).print();
  } else {
    for (const auto& [line, depth, found] : report.differences) {
      print_line("Line " + to_string(line) + ", depth " + to_string(depth));
      print_difference(found);
      print_line("");
    }
    print_line(to_string(report.passed) + " passed, " + to_string(report.failed) + " failed, " +
               to_string(report.skipped) + " skipped, " + to_string(report.bad_lines) +
               " bad lines");
    print_nodes(report.totals);
  }
  return report.failed + report.bad_lines == 0 ? kExitOk : kExitCheckFailed;
}

void refuse_together(const Arguments& arguments, const std::string& flag,
                     const std::vector<std::string>& others) {
  for (const std::string& other : others) {
    if (!arguments.has(flag) || !arguments.has(other)) continue;
    throw InputError(std::string("--").append(flag).append(" does not go with --").append(other));
  }
}

int run_perft(const Arguments& arguments) {
  refuse_together(arguments, "suite", {"position", "divide", "stats", "checkpoint"});
  refuse_together(arguments, "against", {"divide", "stats", "checkpoint"});
  refuse_together(arguments, "stats", {"divide", "checkpoint"});
  const bool json = arguments.has(kJsonFlag.name);
  const std::optional<int> depth = arguments.integer("depth", 0, kMaxPerftDepth);
  const auto max_nodes = arguments.integer("max-nodes", 0, std::numeric_limits<int64_t>::max());
  const std::optional<std::string> program = arguments.text("against");
  if (program && depth == 0) throw InputError("--against needs a depth of 1 or more");
  const ProgressLine progress;
  PerftSettings settings = perft_settings(arguments);
  settings.show_progress = [&](const std::string& text) { progress.show(text); };
  const auto finished = [&](auto result) {
    progress.show("");
    return result;
  };
  if (const auto suite = arguments.text("suite")) {
    const LeafCount max_leaves = max_nodes ? static_cast<LeafCount>(*max_nodes) : kTooManyLeaves;
    return print_perft_suite(
        finished(check_perft_suite(settings, {*suite, depth, max_leaves, program})), settings,
        json);
  }
  if (!depth) throw InputError("give --depth N or --suite FILE");
  if (max_nodes) throw InputError("--max-nodes needs --suite");
  const PackedState root =
      parse_perft_position(settings.rules, arguments.text("position").value_or("startpos"));
  if (program)
    return print_comparison(finished(check_perft_against(settings, *program, root, *depth)),
                            settings, json);
  if (arguments.has("stats"))
    return print_last_moves(finished(count_last_moves(settings, root, *depth)), json);
  const bool divide = arguments.has("divide");
  return print_count(
      finished(count_position(settings, root, *depth, divide, arguments.text("checkpoint"))),
      {settings.rules, root}, settings, divide, json);
}

}  // namespace

PerftSettings perft_settings(const Arguments& arguments) {
  constexpr int kDefaultTableMib = 64;
  const size_t table_mib =
      arguments.integer("hash", 0, PerftTable::kMaxMib).value_or(kDefaultTableMib);
  return {chosen_game(arguments).rules(), chosen_single_device(arguments), table_mib,
          arguments.leader};
}

Command perft_command() {
  return {
      "perft", "Count the lines of legal moves to a depth", "",
      with_device_flags(
          kGpuIdFlag, {{"depth", "N", "The depth; with --suite, the deepest count to check"},
                       {"position", "TEXT", "The position (default: the start)"},
                       {"divide", "", "Also print the count after each move"},
                       {"stats", "", "Also count captures, castles, promotions, checks and mates"},
                       {"hash", "MiB", "The CPU's table; 0 for none, also on a GPU (default: 64)"},
                       {"checkpoint", "FILE", "Save progress here, and resume from it"},
                       {"against", "ENGINE", "Find where this UCI engine's `go perft` goes wrong"},
                       {"suite", "FILE", "Check the counts in this file"},
                       {"max-nodes", "N", "With --suite, skip larger counts"},
                       kGameFlag,
                       kJsonFlag}),
      run_perft};
}

}  // namespace foxhound::cli
