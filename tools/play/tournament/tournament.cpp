#include "tools/play/tournament/tournament.hpp"

#include "protocol/service/reporting/json.hpp"
#include "protocol/service/reporting/log.hpp"

namespace foxhound {

std::string TournamentReport::text() const {
  return standings.table() + "\n" + standings.crosstable() +
         "\ngames: " + std::to_string(standings.games) + "\n";
}

std::string TournamentReport::json() const {
  Json players = Json::array();
  for (const Standing& standing : standings.players) {
    Json against = Json::array();
    for (const Tally& tally : standing.against)
      against.add(tally.games() == 0 ? Json() : Json(tally.points(), 1));
    Json player;
    player.set("name", standing.name)
        .set("games", standing.total.games())
        .set("score", Json(standing.total.score(), 4))
        .set("elo", Json(standing.rating.elo.value, 2))
        .set("elo_error", Json(standing.rating.elo.error, 2))
        .set("points", Json(standing.total.points(), 1))
        .set("wins", standing.total.wins)
        .set("draws", standing.total.draws)
        .set("losses", standing.total.losses)
        .set("forfeits", standing.forfeits)
        .set("points_against", std::move(against));
    players.add(std::move(player));
  }
  return Json()
      .set("games", standings.games)
      .set("players", std::move(players))
      .set("device", used_gpu ? "gpu" : "cpu")
      .set("nodes", nodes)
      .set("seconds", Json(seconds, 3))
      .line();
}

TournamentReport play_tournament(const GameModule& game, TournamentSettings settings,
                                 const Openings& openings) {
  constexpr double kSecondsBetweenViews = 1;
  RunTimer timer;
  std::optional<WholeFile> page;
  if (settings.html_path) page.emplace(*settings.html_path, kTournamentPageKind);
  Event event(std::move(settings.event), openings, log_warning);
  event.meet_players();
  const auto publish = [&](bool is_final) {
    Standings standings = Standings::of(event, is_final);
    if (page) {
      page->write(standings.html());
      page->commit(is_final);
    }
    return standings;
  };
  std::vector<MatchScore> shown;
  const bool used_gpu = event.play(game, [&] {
    if (event.scores() == shown || !timer.beats(kSecondsBetweenViews)) return;
    shown = event.scores();
    settings.show_progress(publish(false));
  });
  return {publish(true), used_gpu, event.nodes(), timer.seconds()};
}

}  // namespace foxhound
