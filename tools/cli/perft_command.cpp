#include "engine/perft/chess/last_moves.hpp"
#include "protocol/service/reporting/log.hpp"
#include "protocol/service/reporting/node_rate.hpp"
#include "protocol/uci/report_lines.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/perft_checkpoint.hpp"
#include "tools/cli/perft_checks.hpp"
#include "tools/cli/perft_device.hpp"

namespace foxhound::cli {
namespace {

// No game's move text needs escaping.
std::string divide_as_json(const PerftResult& result, const GameRecord& game, MoveStyle style) {
  std::string members;
  for (const PerftBranch& branch : result.branches) {
    members += members.empty() ? "\"" : ",\"";
    members += game.rules().format_move(game.state(), branch.move, style) +
               "\":" + leaves_text(branch.leaves);
  }
  return R"(,"divide":{)" + members + "}";
}

int count_one_position(const GameRecord& game, int depth, const Arguments& arguments) {
  PerftOptions options{.divide = arguments.has("divide")};
  if (const std::optional<std::string> path = arguments.text("checkpoint")) {
    const CheckpointFile file(*path, game.rules(), game.state(), depth, options.divide);
    options.resume = file.load();
    options.on_checkpoint = [file](const PerftCheckpoint& checkpoint) { file.save(checkpoint); };
    if (options.resume) log_note("resuming from " + in_quotes(*path));
  }
  PerftDevice device(arguments);
  const PerftResult result = device.count(game.state(), depth, options);
  const MoveStyle style = style_for(game.rules(), game.state());
  if (arguments.has(kJsonFlag.name)) {
    print_line("{" + device.json_members() +
               (options.divide ? divide_as_json(result, game, style) : "") + "}");
  } else {
    print_line(text::perft_lines(result, game, style));
  }
  return kExitOk;
}

int print_last_moves(const GameRecord& game, int depth, const Arguments& arguments) {
  if (game.rules().name() != "chess") throw InputError("--stats is only for chess");
  if (chosen_device(arguments) == DeviceChoice::kGpu) {
    throw InputError("--device gpu cannot be used: --stats runs only on the CPU");
  }
  const int threads = chosen_threads(arguments);
  log_note("using " + describe_cpu(threads) + " and no table: --stats plays every move");
  const RunTimer timer;
  const chess::LastMoves found =
      chess::classify_last_moves(game.state(), depth, threads, PerftProgress().watch());
  const NodeRate rate{found.leaves, std::chrono::duration<double>(timer.seconds())};

  const bool json = arguments.has(kJsonFlag.name);
  Summary summary(json);
  if (json) {
    summary.word("device", "cpu").real("seconds", rate.time.count(), 6).count("nodes", rate.nodes);
    summary.count("nps", rate.per_second()).count("hash", 0);
  }
  summary.count("captures", found.captures).count("en_passant", found.en_passant);
  summary.count("castles", found.castles).count("promotions", found.promotions);
  summary.count("checks", found.checks).count("mates", found.mates).print();
  if (!json) print_line("Nodes searched: " + std::to_string(found.leaves));
  return kExitOk;
}

void refuse_together(const Arguments& arguments, const std::string& flag,
                     const std::vector<std::string>& others) {
  for (const std::string& other : others) {
    if (!arguments.has(flag) || !arguments.has(other)) continue;
    throw InputError(std::string("--").append(flag).append(" does not go with --").append(other));
  }
}

int run_perft(const Arguments& arguments) {
  refuse_together(arguments, "suite", {"position", "divide", "stats", "against", "checkpoint"});
  refuse_together(arguments, "against", {"divide", "stats", "checkpoint"});
  refuse_together(arguments, "stats", {"divide", "checkpoint"});
  if (const auto suite = arguments.text("suite")) return check_perft_suite(*suite, arguments);

  const auto depth = static_cast<int>(arguments.integer("depth", 0, kMaxPerftDepth).value_or(-1));
  if (depth < 0) throw InputError("give --depth N or --suite FILE");
  if (arguments.has("max-nodes")) throw InputError("--max-nodes needs --suite");
  const Rules& rules = chosen_game(arguments).rules();
  const GameRecord game(
      rules, parse_perft_position(rules, arguments.text("position").value_or("startpos")));
  if (const auto program = arguments.text("against")) {
    return check_perft_against(*program, game.state(), depth, arguments);
  }
  return (arguments.has("stats") ? print_last_moves : count_one_position)(game, depth, arguments);
}

}  // namespace

Command perft_command() {
  return {"perft",
          "Count the lines of legal moves to a depth",
          "",
          {{"depth", "N", "The depth; with --suite, the deepest count to check"},
           {"position", "TEXT", "The position (default: the start)"},
           {"divide", "", "Also print the count after each move"},
           {"stats", "", "Also count captures, castles, promotions, checks and mates"},
           {"hash", "MiB", "The CPU's table; 0 for none, also on a GPU (default: 64)"},
           {"checkpoint", "FILE", "Save progress here, and resume from it"},
           {"against", "ENGINE", "Find where this UCI engine's `go perft` goes wrong"},
           {"suite", "FILE", "Check the counts in this file"},
           {"max-nodes", "N", "With --suite, skip larger counts"},
           kGameFlag,
           kDeviceFlag,
           kGpuIdFlag,
           kThreadsFlag,
           kJsonFlag},
          run_perft};
}

}  // namespace foxhound::cli
