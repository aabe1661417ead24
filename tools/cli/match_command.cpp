#include "protocol/service/reporting/log.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/game_flags.hpp"
#include "tools/cli/match_report.hpp"
#include "tools/cli/player_flags.hpp"
#include "tools/play/match/engine_games.hpp"
#include "tools/play/match/match.hpp"

namespace foxhound::cli {
namespace {

template <class... Numbers>
std::string listed(Numbers... numbers) {
  return ((std::to_string(numbers) + " ") + ...);
}

MatchIdentity identity_of(const EngineGameSettings& play, const Openings& openings,
                          const std::optional<Sprt>& sprt) {
  const Adjudication& rule = play.adjudication;
  return {{"game", std::string(openings.rules().name())},
          {"first", play.players[0].identity()},
          {"second", play.players[1].identity()},
          {"openings", listed(openings.fingerprint())},
          {"adjudication", listed(rule.win_plies, rule.win_score, rule.draw_plies, rule.draw_score,
                                  rule.draw_after, rule.max_plies)},
          {"time-margin", listed(play.patience.time_margin.count())},
          {"sprt", sprt ? listed(sprt->elo0, sprt->elo1, sprt->alpha, sprt->beta,
                                 static_cast<int>(sprt->model))
                        : ""}};
}

MatchSettings match_settings(const Arguments& arguments, const EngineGameSettings& play,
                             const Openings& openings) {
  MatchSettings settings;
  settings.names = {play.players[0].name, play.players[1].name};
  settings.sprt = chosen_sprt(arguments);
  if (!arguments.has("games") && !arguments.has("seconds") && !settings.sprt) {
    throw InputError("give --games, --seconds or --sprt");
  }
  const int64_t games = arguments.integer("games", 2, kMostGames).value_or(kMostGames);
  if (games % 2 != 0) throw InputError("--games must be even, as games come in pairs");
  settings.pairs = games / 2;
  settings.seconds = chosen_seconds(arguments).value_or(settings.seconds);
  settings.pgn_path = arguments.text("pgn");
  if (const std::optional<std::string> path = arguments.text("state")) {
    check_outputs({}, {*path, settings.pgn_path.value_or("")});
    settings.state.emplace(*path, identity_of(play, openings, settings.sprt));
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
  const EngineGameSettings play = chosen_play(
      arguments, {chosen_player(arguments, "first"), chosen_player(arguments, "second")});
  const Openings openings = chosen_openings(arguments, 0);
  MatchSettings settings = match_settings(arguments, play, openings);
  const ProgressLine progress;
  settings.show_progress = [&](const MatchScore& score) {
    progress.show(describe_standing(score.pairs, sprt));
  };
  Match match(std::move(settings), openings, log_warning);
  const bool used_gpu = !match.is_complete() && play_chosen_games(arguments, play, match);
  match.save();
  progress.show("");

  const MatchScore& score = match.score();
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
          with_player_flags({
              {"first", "KEY=VALUE",
               "A setting of the first player: name, nodes, tc, movetime, option.NAME, eval-file, "
               "tunable.NAME; for an outside engine: engine, arg, protocol",
               true},
              {"second", "KEY=VALUE", "A setting of the second player", true},
              {"games", "N", "Games in the whole match; an even number"},
              {"sprt", "ELO0,ELO1", "Stop once a sequential test decides between these"},
              {"alpha", "P", "The test's chance of a false H1 (default: 0.05)"},
              {"beta", "P", "The test's chance of a false H0 (default: 0.05)"},
              {"sprt-model", "MODEL", "The bounds' Elo: normalized (the default) or logistic"},
              {"pentanomial", "A,B,C,D,E", "Play nothing, and report on these counts of pairs"},
              {"pgn", "FILE", "Add the games to this file"},
              {"state", "FILE", "Keep the score here, and resume from it"},
          }),
          run_match};
}

}  // namespace foxhound::cli
