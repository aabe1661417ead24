#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/game_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/play/tournament/tournament.hpp"

namespace foxhound::cli {
namespace {

std::vector<PlayerSpec> chosen_players(const Arguments& arguments) {
  const std::vector<std::string> lists = arguments.texts("player");
  if (lists.size() < 2 || lists.size() > EventSettings::kMostPlayers)
    throw InputError("give --player from 2 to " + std::to_string(EventSettings::kMostPlayers) +
                     " times");
  PlayerSettings each;
  for (const std::string& list : arguments.texts("each"))
    std::ranges::copy(split_settings(list), std::back_inserter(each));
  std::vector<PlayerSpec> players;
  players.reserve(lists.size());
  for (const std::string& list : lists)
    players.push_back(chosen_player(arguments, each, split_settings(list), list));
  return players;
}

int run_tournament(const Arguments& arguments) {
  constexpr size_t kMostLiveRows = 20;
  TournamentSettings settings{chosen_event(arguments, chosen_players(arguments)),
                              arguments.text("html")};
  settings.event.is_gauntlet = arguments.has("gauntlet");
  if (!arguments.has("games") && !arguments.has("seconds")) settings.event.pairs = 1;
  if (!arguments.has("event")) settings.event.title = "Foxhound tournament";
  const Openings openings = chosen_openings(arguments, 0);
  const ProgressLine progress;
  settings.show_progress = [&](const Standings& standings) {
    progress.show(standings.table(kMostLiveRows) + std::to_string(standings.games) + " games");
  };
  const TournamentReport report =
      play_tournament(chosen_game(arguments), std::move(settings), openings);
  progress.show("");
  print(arguments.has("json") ? report.json() : report.text());
  return kExitOk;
}

}  // namespace

Command tournament_command() {
  return {"tournament", "Play a round robin or a gauntlet, and rate the players", "",
          with_event_flags({
              {"player", "KEY=VALUE,...", "A player, with the settings that `match` takes", true},
              {"gauntlet", "", "Only the first player meets the others"},
              {"games", "N", "Games for each pairing; an even number (default: 2)"},
              {"html", "FILE", "Keep the standings and the crosstable in this web page"},
          }),
          run_tournament};
}

}  // namespace foxhound::cli
