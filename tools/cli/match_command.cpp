#include <algorithm>

#include "engine/core/platform.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/game_flags.hpp"
#include "tools/cli/match_report.hpp"
#include "tools/cli/runner_choice.hpp"
#include "tools/play/match/engine_games.hpp"
#include "tools/play/match/match.hpp"

namespace foxhound::cli {
namespace {

PlayerSpec chosen_player(const Arguments& arguments, const std::string& flag) {
  std::vector<std::string> settings;
  for (const std::string key : {"nodes", "tc", "movetime"}) {
    if (const auto value = arguments.text(key)) settings.push_back(key + "=" + *value);
  }
  for (const std::string& source : {std::string("each"), flag}) {
    for (const std::string& setting : arguments.texts(source)) settings.push_back(setting);
  }
  const GameModule& game = chosen_game(arguments);
  try {
    return parse_player(settings, game, flag);
  } catch (const InputError& error) {
    throw InputError("the " + flag + " player: " + error.what());
  }
}

EngineGameSettings chosen_play(const Arguments& arguments) {
  constexpr int64_t kMostConcurrency = 1024;
  constexpr int64_t kLongestWaitMs = 1'000'000'000;
  EngineGameSettings play;
  play.players = {chosen_player(arguments, "first"), chosen_player(arguments, "second")};
  play.adjudication = chosen_adjudication(arguments);
  play.concurrency =
      static_cast<int>(arguments.integer("concurrency", 1, kMostConcurrency).value_or(1));
  const auto read = [&](std::string_view flag, Milliseconds& time, int64_t lowest) {
    time = Milliseconds(arguments.integer(flag, lowest, kLongestWaitMs).value_or(time.count()));
  };
  read("time-margin", play.patience.time_margin, 0);
  read("timeout", play.patience.timeout, 1);
  play.device.choice = chosen_device(arguments);
  play.device.gpus = chosen_gpus(arguments);
  play.notify = log_warning;
  return play;
}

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

// Returns whether a GPU did the searching.
bool play_match(const Arguments& arguments, const EngineGameSettings& play, Match& match) {
  const auto& [first, second] = play.players;
  if (!first.is_batched() || !second.is_batched()) {
    const bool has_session = std::ranges::any_of(play.players, [](const PlayerSpec& player) {
      return !player.is_batched() && !player.is_outside();
    });
    if (play.device.choice == DeviceChoice::kGpu && !has_session) {
      throw InputError("--device gpu does not reach an outside engine; give it option.Device=gpu");
    }
    // By default a process's kernels share eight hardware queues, and wait for each other there.
    if (has_session) set_environment_default("CUDA_DEVICE_MAX_CONNECTIONS", "32");
    const bool has_gpu = play_engine_games(chosen_game(arguments), play, match);
    if (has_session && play.device.choice == DeviceChoice::kAuto)
      log_note(has_gpu ? "used the CPU and a GPU" : "used the CPU alone");
    return has_gpu;
  }
  const Job jobs[] = {first.job(0), second.job(1)};
  const Job& largest = jobs[jobs[1].node_limit > jobs[0].node_limit ? 1 : 0];
  const ChosenRunner runner =
      open_chosen_runner(arguments, {first.profile, second.profile}, largest);
  play_games(chosen_game(arguments).rules(), play.adjudication, *runner.jobs, jobs, match);
  return runner.gpu != nullptr;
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
  const EngineGameSettings play = chosen_play(arguments);
  const Openings openings = chosen_openings(arguments, 0);
  MatchSettings settings = match_settings(arguments, play, openings);
  const ProgressLine progress;
  settings.show_progress = [&](const MatchScore& score) {
    progress.show(describe_standing(score.pairs, sprt));
  };
  Match match(std::move(settings), openings, log_warning);
  const bool used_gpu = !match.is_complete() && play_match(arguments, play, match);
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
          with_game_flags({
              {"first", "KEY=VALUE",
               "A setting of the first player: name, nodes, tc, movetime, option.NAME, eval-file, "
               "tunable.NAME; for an outside engine: engine, arg, protocol",
               true},
              {"second", "KEY=VALUE", "A setting of the second player", true},
              {"each", "KEY=VALUE", "A setting of both players", true},
              {"nodes", "N", "Nodes a move for both (default: 5000, without a clock)"},
              {"tc", "CLOCK", "A clock for both, in seconds: 10+0.1, or 40/60"},
              {"movetime", "MS", "A fixed time a move for both"},
              {"games", "N", "Games in the whole match; an even number"},
              {"sprt", "ELO0,ELO1", "Stop once a sequential test decides between these"},
              {"alpha", "P", "The test's chance of a false H1 (default: 0.05)"},
              {"beta", "P", "The test's chance of a false H0 (default: 0.05)"},
              {"sprt-model", "MODEL", "The bounds' Elo: normalized (the default) or logistic"},
              {"pentanomial", "A,B,C,D,E", "Play nothing, and report on these counts of pairs"},
              {"pgn", "FILE", "Add the games to this file"},
              {"state", "FILE", "Keep the score here, and resume from it"},
              {"concurrency", "N",
               "Games at once with clocks, options or outside engines (default: 1)"},
              {"time-margin", "MS", "How far a clock may run over (default: 50)"},
              {"timeout", "MS", "The wait for any answer that no clock limits (default: 60000)"},
          }),
          run_match};
}

}  // namespace foxhound::cli
