#include "engine/core/stopwatch.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/game_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/play/policy/training.hpp"

namespace foxhound::cli {
namespace {

int run_policy(const Arguments& arguments) {
  const RunTimer timer;
  const std::optional<std::string> output = arguments.text("output");
  if (!output) throw InputError("give --output, the net to write");
  const PolicyGames games{
      static_cast<uint64_t>(arguments.integer("games", 1, kMostGames).value_or(100'000)),
      static_cast<uint64_t>(arguments.integer("nodes", 100, 10'000).value_or(400)),
      chosen_seed(arguments),
      chosen_threads(arguments),
      {}};
  const ProgressLine progress;
  const PolicyReport done = train_policy(
      {arguments.text("eval-file").value_or(""), arguments.text("book").value_or(""), *output,
       games, [&](uint64_t learnt) { progress.show(std::to_string(learnt) + " games"); }});
  progress.show("");
  const auto tested = static_cast<double>(greater<uint64_t>(done.last_round.examples, 1));
  Summary(arguments.has("json"))
      .count("games", games.count)
      .count("examples", done.examples)
      .real("ranked_first", static_cast<double>(done.last_round.ranked_first) / tested, 3)
      .real("nats_gained", done.last_round.nats_gained / tested, 3)
      .real("seconds", timer.seconds(), 3)
      .print();
  return kExitOk;
}

}  // namespace

Command policy_command() {
  return {"selfplay policy",
          "Teach a chess net which quiet moves to search first",
          "",
          {{"output", "FILE", "The net to write"},
           {"eval-file", "FILE",
            "The net that plays, and whose policy goes on learning (default: built in)"},
           {"book", "FILE", "Start most games from these position lines, EPD or PGN"},
           {"games", "N", "Games to learn from (default: 100000)"},
           {"nodes", "N", "Nodes a move, from 100 to 10000 (default: 400)"},
           kThreadsFlag,
           kSeedFlag,
           kJsonFlag},
          run_policy};
}

}  // namespace foxhound::cli
