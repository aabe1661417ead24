// POST /games: reads PGN for a client that knows no chess.
#include "book/pgn/pgn_script.hpp"
#include "protocol/server/routes.hpp"
#include "protocol/service/reporting/json.hpp"

namespace foxhound::server {
namespace {

Json game_json(const PgnEntry& entry) {
  using ChessText = Notation<chess::Position>;
  Warnings warnings = entry.warnings;
  const PgnScript script = script_of(entry, warnings);
  Json tags = Json::array();
  for (const auto& [name, value] : script.tags) tags.add(std::vector{name, value});
  const GameRecord start(rules_of<chess::Position>(), PackedState::of(entry.game.start));
  Json json;
  json.set("tags", std::move(tags))
      .set("start", ChessText::format_position(entry.game.start))
      .set("chess960", entry.game.chess960)
      .set("moves", start.format_line(entry.game.moves, {entry.game.chess960}))
      .set("pgn", format_script(script, std::vector<PgnAnnotation>(script.plies.size()), ""))
      .set("warnings", warnings);
  if (!entry.error.empty()) json.set("line", entry.line).set("error", entry.error);
  return json;
}

}  // namespace

void post_games(HttpRequest& request, Services& /*services*/, HttpStream& stream) {
  constexpr int kMostGames = 1000;
  request.allow_only({});
  LineReader lines(open_body(request));
  PgnReader reader(lines, PgnDetail::kEverything);
  int games = 0;
  while (const std::optional<PgnEntry> entry = reader.next()) {
    if (entry->holds_no_game()) continue;
    if (++games > kMostGames)
      throw InputError("only the first " + std::to_string(kMostGames) + " games are read");
    stream.write(kJsonLinesType, game_json(*entry).line());
  }
  if (games == 0) throw InputError("the text holds no game");
}

}  // namespace foxhound::server
