#include "tools/play/tournament/tournament.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include "book/io/plain_text.hpp"
#include "protocol/service/reporting/json.hpp"
#include "protocol/service/reporting/log.hpp"
#include "protocol/service/reporting/report_text.hpp"

namespace foxhound {
namespace {

using Cells = std::vector<std::string>;

constexpr std::string_view kPageStart =
    R"(<!DOCTYPE html><html lang="en"><meta name="generator" content="foxhound tournament">)";

constexpr std::string_view kPageStyle = R"(
<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; font: 16px system-ui, sans-serif; }
body { max-width: 64em; margin: 2em auto; padding: 0 1em; }
div { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .35em .7em; text-align: right; white-space: nowrap; border-bottom: 1px solid #8884; }
th:nth-child(2), td:nth-child(2) { text-align: left; }
small, p { opacity: .75; }
</style>
)";

std::string shown_text(const std::string& bytes) {
  std::string text = as_utf8(bytes);
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, ' ');
  return text;
}

// By player, as the event numbers them.
std::vector<Standing> unsorted_standings(const Event& event) {
  const size_t count = event.names().size();
  const std::vector<Rating> ratings = fit_ratings(count, event.pairings(), event.scores());
  std::vector<Standing> players;
  players.reserve(count);
  for (size_t player = 0; player < count; ++player)
    players.push_back(
        {shown_text(event.names()[player]), ratings[player], {}, 0, std::vector<Tally>(count)});
  const auto add = [&](size_t own, size_t other, Tally tally, uint64_t forfeits) {
    Standing& player = players[own];
    player.against[other] = tally;
    player.total = {player.total.wins + tally.wins, player.total.draws + tally.draws,
                    player.total.losses + tally.losses};
    player.forfeits += forfeits;
  };
  for (size_t number = 0; number < event.pairings().size(); ++number) {
    const auto [first, second] = event.pairings()[number];
    const MatchScore& score = event.scores()[number];
    const auto [losses, draws, wins] = score.games;
    add(first, second, {wins, draws, losses}, score.forfeits[0]);
    add(second, first, {losses, draws, wins}, score.forfeits[1]);
  }
  return players;
}

// The heading, and a row for each player.
std::vector<Cells> standing_rows(std::span<const Standing> players) {
  std::vector<Cells> rows = {{"#", "Name", "Elo", "+/-", "Points", "Games", "Score", "Wins",
                              "Draws", "Losses", "Forfeits"}};
  for (const Standing& player : players) {
    const Tally& total = player.total;
    rows.push_back({std::to_string(rows.size()), player.name,
                    with_decimals(player.rating.elo.value, 1),
                    with_decimals(player.rating.elo.error, 1), with_decimals(total.points(), 1),
                    std::to_string(total.games()),
                    total.games() == 0 ? "n/a" : with_decimals(100 * total.score(), 1) + "%",
                    std::to_string(total.wins), std::to_string(total.draws),
                    std::to_string(total.losses), std::to_string(player.forfeits)});
  }
  return rows;
}

std::vector<Cells> crosstable_rows(std::span<const Standing> players) {
  std::vector<Cells> rows = {{"#", "Name"}};
  for (const Standing& player : players) {
    rows[0].push_back(std::to_string(rows.size()));
    Cells row = {std::to_string(rows.size()), player.name};
    for (const Tally& tally : player.against)
      row.push_back(tally.games() == 0 ? "." : with_decimals(tally.points(), 1));
    rows.push_back(std::move(row));
  }
  return rows;
}

size_t letters_in(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string aligned(const std::vector<Cells>& rows) {
  std::vector<size_t> widths(rows[0].size());
  for (const Cells& row : rows) {
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], letters_in(row[column]));
  }
  std::string text;
  for (const Cells& row : rows) {
    for (size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - letters_in(row[column]), ' ');
      text += column == 1 ? row[column] + padding : padding + row[column];
      text += column + 1 < row.size() ? "  " : "\n";
    }
  }
  return text;
}

// `own_cell` may give a whole cell in place of the plain one.
std::string html_table(const std::vector<Cells>& rows,
                       const std::function<std::string(size_t row, size_t column)>& own_cell = {}) {
  std::string text = "<div><table>\n";
  for (size_t row = 0; row < rows.size(); ++row) {
    text += "<tr>";
    for (size_t column = 0; column < rows[row].size(); ++column) {
      const std::string own = own_cell ? own_cell(row, column) : "";
      text += !own.empty() ? own
                           : fmt::format("<{0}>{1}</{0}>", row == 0 ? "th" : "td",
                                         escape_markup(rows[row][column]));
    }
    text += "</tr>\n";
  }
  return text + "</table></div>\n";
}

// Blue for a plus score and orange for a minus, the more so the larger it is.
std::string result_cell(const Tally& tally) {
  if (tally.games() == 0) return "";
  return fmt::format(
      "<td style='background: rgba({}, {:.2f})'>{:.1f}<br><small>+{} ={} &minus;{}</small></td>",
      tally.score() > 0.5 ? "50, 130, 230" : "235, 130, 40", std::abs(tally.score() - 0.5),
      tally.points(), tally.wins, tally.draws, tally.losses);
}

}  // namespace

const FileKind kTournamentPageKind{"a tournament's page", [](std::string_view start) {
                                     return text_starts_with(start, kPageStart);
                                   }};

Standings Standings::of(const Event& event, bool is_final) {
  const std::vector<Standing> players = unsorted_standings(event);
  std::vector<size_t> order(players.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t player) {
    const auto or_lowest = [](double value) { return std::isnan(value) ? -HUGE_VAL : value; };
    const Standing& standing = players[player];
    // Equal ratings differ in their last bits.
    return std::tuple(standing.rating.reach,
                      or_lowest(std::round(1000 * standing.rating.elo.value)),
                      or_lowest(standing.total.score()));
  });
  Standings standings{shown_text(event.settings().title), {}, 0, is_final};
  for (const size_t player : order) {
    Standing& standing = standings.players.emplace_back(players[player]);
    for (size_t place = 0; place < order.size(); ++place)
      standing.against[place] = players[player].against[order[place]];
    standings.games += standing.total.games();
  }
  standings.games /= 2;
  return standings;
}

std::string Standings::table(size_t most_players) const {
  return aligned(standing_rows({players.data(), std::min(most_players, players.size())}));
}

std::string Standings::crosstable() const { return aligned(crosstable_rows(players)); }

std::string Standings::html() const {
  const auto results = [&](size_t row, size_t column) {
    return row == 0 || column < 2 ? "" : result_cell(players[row - 1].against[column - 2]);
  };
  return fmt::format(
      "{0}{1}{2}<title>{3}</title>\n<h1>{3}</h1>\n<p>{4} games{5}.</p>\n<h2>Standings</h2>\n{6}"
      "<p>Ratings have a mean of zero, and +/- is half of the 95% interval.</p>\n"
      "<h2>Crosstable</h2>\n{7}<p>Each row gives that player's points, wins, draws and "
      "losses.</p>\n"
      "</html>\n",
      kPageStart, kPageStyle, is_final ? "" : "<meta http-equiv=\"refresh\" content=\"5\">\n",
      escape_markup(title), games, is_final ? "" : " so far", html_table(standing_rows(players)),
      html_table(crosstable_rows(players), results));
}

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
