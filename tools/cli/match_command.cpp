#include "protocol/service/reporting/log.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/game_flags.hpp"
#include "tools/cli/match_report.hpp"
#include "tools/cli/player_flags.hpp"
#include "tools/play/match/event.hpp"

namespace foxhound::cli {
namespace {

EventSettings match_settings(const Arguments& arguments) {
  const auto player = [&](const std::string& name) {
    return chosen_player(arguments, arguments.texts("each"), arguments.texts(name), name);
  };
  EventSettings settings = chosen_event(arguments, {player("first"), player("second")});
  settings.sprt = chosen_sprt(arguments);
  if (!arguments.has("games") && !arguments.has("seconds") && !settings.sprt) {
    throw InputError("give --games, --seconds or --sprt");
  }
  return settings;
}

int run_match(const Arguments& arguments) {
  Summary summary(arguments.has("json"));
  const std::optional<Sprt> sprt = chosen_sprt(arguments);
  if (arguments.has("pentanomial")) {
    add_statistics(summary, chosen_pentanomial(arguments), sprt);
    summary.print();
    return kExitOk;
  }
  const RunTimer timer;
  EventSettings settings = match_settings(arguments);
  const Openings openings = chosen_openings(arguments, 0);
  Event match(std::move(settings), openings, log_warning);
  const MatchScore& score = match.scores().front();
  const ProgressLine progress;
  const bool used_gpu = match.play(chosen_game(arguments),
                                   [&] { progress.show(describe_standing(score.pairs, sprt)); });
  progress.show("");

  add_statistics(summary, score.pairs, sprt);
  summary.count("wins", score.games[2])
      .count("draws", score.games[1])
      .count("losses", score.games[0])
      .counts("forfeits", score.forfeits)
      .word("device", used_gpu ? "gpu" : "cpu")
      .count("nodes", match.nodes())
      .real("seconds", timer.seconds(), 3)
      .print();
  return kExitOk;
}

}  // namespace

Command match_command() {
  return {"match", "Play pairs of games between two engines or settings, and report Elo", "",
          with_event_flags({
              {"first", "KEY=VALUE",
               "A setting of the first player: name, nodes, depth, tc, movetime, st, timemargin, "
               "option.NAME, eval-file, tunable.NAME; for an outside engine: engine, arg, dir, "
               "protocol, ponder, restart",
               true},
              {"second", "KEY=VALUE", "A setting of the second player", true},
              {"games", "N", "Games in the whole match; an even number"},
              {"sprt", "ELO0,ELO1", "Stop once a sequential test decides between these"},
              {"alpha", "P", "The test's chance of a false H1 (default: 0.05)"},
              {"beta", "P", "The test's chance of a false H0 (default: 0.05)"},
              {"sprt-model", "MODEL", "The bounds' Elo: normalized (the default) or logistic"},
              {"pentanomial", "A,B,C,D,E", "Play nothing, and report on these counts of pairs"},
          }),
          run_match};
}

}  // namespace foxhound::cli
