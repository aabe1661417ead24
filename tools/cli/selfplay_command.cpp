#include <random>

#include "protocol/service/reporting/log.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/game_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/cluster/leader.hpp"
#include "tools/play/selfplay/selfplay.hpp"

namespace foxhound::cli {
namespace {

SelfplaySettings selfplay_settings(const Arguments& arguments) {
  constexpr int64_t kUsualNodes = 1500;
  constexpr int64_t kMostNodes = 1'000'000'000;
  const int usual_opening_limit = chosen_game(arguments).rules().name() == "chess" ? 400 : 1000;
  if (!arguments.has("games") && !arguments.has("seconds")) {
    throw InputError("give --games or --seconds");
  }
  SelfplaySettings settings;
  settings.nodes = arguments.integer("nodes", 1, kMostNodes).value_or(kUsualNodes);
  settings.games = arguments.integer("games", 1, kMostGames).value_or(kMostGames);
  settings.seconds = chosen_seconds(arguments).value_or(settings.seconds);
  settings.adjudication = chosen_adjudication(arguments);
  settings.adjudication.opening_limit = static_cast<int>(
      arguments.integer("opening-limit", 0, points(Score::kWin)).value_or(usual_opening_limit));
  if (arguments.leader != nullptr)
    settings.play_elsewhere = std::bind_front(&cluster::Leader::play_games, arguments.leader);
  return settings;
}

// Two runs with one seed would play the same games. Without random moves the seed only orders the
// book, and a fixed one lets a later run go on through it.
Arguments with_seed(Arguments arguments) {
  std::random_device device;
  const uint64_t seed = (uint64_t{device()} << 32 | device()) >> 11;  // Exact in any JSON reader.
  if (arguments.text("random-plies") != "0")
    arguments.set_default(kSeedFlag.name, std::to_string(seed));
  return arguments;
}

int run_selfplay_command(const Arguments& given) {
  constexpr int kRandomPliesAfterBook = 2;
  const Arguments arguments = with_seed(given);
  SelfplayRun run;
  if (!arguments.has("output"))
    throw InputError("give --output, the file that the games are added to");
  run.output = arguments.text("output").value_or("");
  run.inputs = {arguments.text("book").value_or(""), arguments.text("eval-file").value_or("")};
  run.settings = selfplay_settings(arguments);
  run.open_runner = [&](const Job& player) {
    return open_chosen_runner(arguments, {chosen_profile(arguments)}, player);
  };
  const ProgressLine progress;
  run.settings.show_progress = [&](const SelfplaySummary& done) {
    progress.show(std::to_string(done.games) + " games, " + std::to_string(done.positions) +
                  " positions, " + with_decimals(done.per_second(done.nodes), 0) + " nodes/s");
  };
  const auto [done, used_gpu, bytes, found_damage] =
      add_selfplay_games(run, chosen_openings(arguments, kRandomPliesAfterBook), log_warning);
  progress.show("");
  Summary(arguments.has("json"))
      .word("device", used_gpu ? "gpu" : "cpu")
      .count("seed", chosen_seed(arguments))
      .count("games", done.games)
      .count("first_side_wins", done.results[static_cast<int>(GameResult::kFirstWins)])
      .count("draws", done.results[static_cast<int>(GameResult::kDraw)])
      .count("second_side_wins", done.results[static_cast<int>(GameResult::kSecondWins)])
      .count("dropped_openings", done.dropped_openings)
      .count("positions", done.positions)
      .count("bytes", bytes)
      .count("nodes", done.nodes)
      .real("seconds", done.seconds, 3)
      .real("positions_per_second", done.per_second(done.positions), 0)
      .real("nps", done.per_second(done.nodes), 0)
      .print();
  return found_damage ? kExitCheckFailed : kExitOk;
}

}  // namespace

Command selfplay_command() {
  Command command{
      "selfplay", "Play games against itself, as training data", "",
      with_game_flags({
          {"output", "FILE", "The game file to create or add to"},
          {"games", "N", "Games to add"},
          {"nodes", "N", "Start no new depth after N nodes of a move (default: 1500)"},
          kEvalFileFlag,
          {"opening-limit", "CP",
           "Drop openings that score more; 0 is off (default: 400 in chess, else 1000)"},
      }),
      run_selfplay_command};
  for (Flag& flag : command.flags) {
    if (flag.name == kSeedFlag.name) flag.help = "Seed for the openings (default: a new one)";
  }
  return command;
}

}  // namespace foxhound::cli
