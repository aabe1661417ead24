#include "tools/cli/game_flags.hpp"

#include "protocol/service/reporting/log.hpp"
#include "protocol/service/session/shared_tables.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/play/players/play_setup.hpp"

namespace foxhound::cli {

std::vector<Flag> with_game_flags(std::vector<Flag> own) {
  own.insert(
      own.end(),
      {{"seconds", "S", "Start no game after this long, and finish those in progress"},
       {"book", "FILE", "Openings: position lines, EPD or PGN"},
       {"random-plies", "N", "Add N or N+1 random moves to each opening (default: 8 with no book)"},
       {"win-score", "CP", "Adjudicate a win at this score (default: 2000)"},
       {"win-plies", "N", "...held for N plies; 0 is off (default: 4 in chess, else 0)"},
       {"draw-score", "CP", "Adjudicate a draw within this score (default: 10)"},
       {"draw-plies", "N", "...held for N plies; 0 is off (default: 12 in chess, else 0)"},
       {"draw-after", "N", "...once N plies have been played (default: 80)"},
       {"max-plies", "N", "Adjudicate a draw after N plies (default: 400 in chess, else 2000)"},
       kGameFlag,
       kSeedFlag,
       kJsonFlag});
  return with_device_flags(kGpuIdsFlag, std::move(own));
}

Openings chosen_openings(const Arguments& arguments, int random_plies_after_book) {
  constexpr int kUsualRandomPlies = 8;
  constexpr int kMostRandomPlies = 1000;
  const Rules& rules = chosen_game(arguments).rules();
  const std::optional<std::string> book = arguments.text("book");
  const int64_t random_plies = arguments.integer("random-plies", 0, kMostRandomPlies)
                                   .value_or(book ? random_plies_after_book : kUsualRandomPlies);
  return {rules, book ? read_opening_book(LineReader(*book), rules) : std::vector<BookPosition>{},
          static_cast<int>(random_plies), chosen_seed(arguments)};
}

Adjudication chosen_adjudication(const Arguments& arguments) {
  Adjudication chosen = Adjudication::usual_for(chosen_game(arguments).rules());
  const auto read = [&](std::string_view flag, int& value, int lowest, int highest) {
    value = static_cast<int>(arguments.integer(flag, lowest, highest).value_or(value));
  };
  read("win-score", chosen.win_score, 1, points(Score::kWin));
  read("win-plies", chosen.win_plies, 0, Adjudication::kMostPlies);
  read("draw-score", chosen.draw_score, 0, points(Score::kWin));
  read("draw-plies", chosen.draw_plies, 0, Adjudication::kMostPlies);
  read("draw-after", chosen.draw_after, 0, Adjudication::kMostPlies);
  read("max-plies", chosen.max_plies, 1, Adjudication::kMostPlies);
  return chosen;
}

std::optional<double> chosen_seconds(const Arguments& arguments) {
  return arguments.real("seconds", 0.001, 1e9);
}

std::vector<Flag> with_player_flags(std::vector<Flag> own) {
  own.insert(
      own.end(),
      {
          {"each", "KEY=VALUE", "A setting of every player", true},
          {"nodes", "N", "Nodes a move for all (default: 5000, without another limit)"},
          {"depth", "N", "A depth limit for all"},
          {"tc", "CLOCK", "A clock for all: 10+0.1 (in seconds), 40/2:30, or inf"},
          {"movetime", "MS", "A fixed time a move for all"},
          {"concurrency", "N",
           "Games at once with clocks, options or outside engines (default: 1)"},
          {"time-margin", "MS", "How far a clock or a move's time may run over (default: 50)"},
          {"timeout", "MS", "The wait for any answer that no time limits (default: 60000)"},
          {"syzygy", "FOLDERS", "Adjudicate endgames by these Syzygy tables"},
      });
  return with_game_flags(std::move(own));
}

std::vector<Flag> with_event_flags(std::vector<Flag> own) {
  own.insert(own.end(), {{"pgn", "FILE", "Add the games to this file"},
                         {"state", "FILE", "Keep the score here, and resume from it"},
                         {"event", "TITLE", "The event's name in PGN and reports"}});
  return with_player_flags(std::move(own));
}

PlayerSpec chosen_player(const Arguments& arguments, PlayerSettings each, const PlayerSettings& own,
                         const std::string& default_name) {
  for (const std::string key : {"nodes", "depth", "tc", "movetime"}) {
    if (const auto value = arguments.text(key)) each.push_back(key + "=" + *value);
  }
  const GameModule& game = chosen_game(arguments);
  try {
    return parse_player(each, own, game, default_name);
  } catch (const InputError& error) {
    throw InputError("the player " + in_quotes(default_name) + ": " + error.what());
  }
}

PlaySetup chosen_play(const Arguments& arguments, std::vector<PlayerSpec> players) {
  constexpr int64_t kMostThreads = 1024;
  constexpr int64_t kLongestWaitMs = 1'000'000'000;
  PlaySetup play;
  play.players = std::move(players);
  play.adjudication = chosen_adjudication(arguments);
  const int64_t most_games = are_all_batched(play) ? 1024 * kMostThreads : kMostThreads;
  play.concurrency = static_cast<int>(arguments.integer("concurrency", 1, most_games).value_or(1));
  const auto read = [&](std::string_view flag, Milliseconds& time, int64_t lowest) {
    time = Milliseconds(arguments.integer(flag, lowest, kLongestWaitMs).value_or(time.count()));
  };
  read("time-margin", play.patience.time_margin, 0);
  read("timeout", play.patience.timeout, 1);
  play.device = {chosen_device(arguments), chosen_gpus(arguments), chosen_threads(arguments)};
  play.notify = log_warning;
  if (const auto folders = arguments.text("syzygy"))
    play.tablebase = open_required_tables(*folders, chosen_game(arguments).rules()).tablebase;
  play.adjudication.tablebase = play.tablebase.get();
  return play;
}

std::optional<uint64_t> chosen_pairs(const Arguments& arguments) {
  const std::optional<int64_t> games = arguments.integer("games", 1, kMostGames);
  if (!games) return std::nullopt;
  if (*games % 2 != 0) throw InputError("--games must be even, as games come in pairs");
  return *games / 2;
}

EventSettings chosen_event(const Arguments& arguments, std::vector<PlayerSpec> players) {
  EventSettings settings;
  settings.play = chosen_play(arguments, std::move(players));
  settings.pairs = chosen_pairs(arguments).value_or(kMostGames / 2);
  settings.seconds = chosen_seconds(arguments).value_or(settings.seconds);
  settings.title = arguments.text("event").value_or(settings.title);
  settings.pgn_path = arguments.text("pgn");
  settings.state_path = arguments.text("state");
  const auto named = [&](std::string_view flag) { return arguments.text(flag).value_or(""); };
  std::vector<std::string> inputs = player_files(settings.play);
  inputs.push_back(named("book"));
  check_outputs(inputs, {named("pgn"), named("state"), named("html")});
  return settings;
}

}  // namespace foxhound::cli
