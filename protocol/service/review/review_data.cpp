// A review for programs: its JSON, and its puzzles as EPD.
#include <algorithm>

#include "engine/core/text.hpp"
#include "engine/games/chess/san.hpp"
#include "protocol/service/analysis/analysis.hpp"
#include "protocol/service/review/reviewed_game.hpp"

namespace foxhound {
namespace {

using ChessText = Notation<chess::Position>;

Json side_json(const ReviewedGame& game, Side side) {
  const MoveTally& tally = game.sides[index(side)];
  Json json;
  json.set("name", game.name_of(side))
      .set("accuracy", tally.moves > 0 ? Json(tally.accuracy(), 1) : Json())
      .set("average_loss", tally.moves > 0 ? Json(tally.average_loss(), 1) : Json())
      .set("inaccuracies", tally.inaccuracies)
      .set("mistakes", tally.mistakes)
      .set("blunders", tally.blunders);
  return json;
}

Json move_json(const ReviewedMove& move, int64_t ply, MoveStyle style) {
  const std::vector<Move>& best = move.best.moves;
  Json json;
  json.set("ply", ply)
      .set("played", ChessText::format_move(move.position, move.move, style))
      .set("san", chess::format_san(move.position, move.move))
      .set("best", best.empty() ? Json() : ChessText::format_move(move.position, best[0], style))
      .set("best_san", best.empty() ? Json() : chess::format_san(move.position, best[0]))
      .set("score", score_json(move.played.score))
      .set("best_score", score_json(move.best.score))
      .set("loss", {move.loss, 3})
      .set("white_points", {move.whites_points(), 3})
      .set("mark", move.mark == Mark::kNone ? Json() : info_of(move.mark).sign);
  return json;
}

// EPD has no escapes, and readers differ on what ends an operation.
std::string epd_text(std::string text) {
  constexpr size_t kLongest = 255;
  std::ranges::replace_if(
      text, [](char letter) { return (letter >= 0 && letter < ' ') || letter == '\\'; }, ' ');
  std::ranges::replace(text, '"', '\'');
  std::ranges::replace(text, ';', ',');
  while (text.size() > kLongest) {
    while ((text.back() & 0xC0) == 0x80) text.pop_back();
    text.pop_back();
  }
  return '"' + text + '"';
}

}  // namespace

Json review_json(const ReviewedGame& game) {
  Json moves = Json::array();
  int64_t ply = 0;
  for (const ReviewedMove& move : game.moves) moves.add(move_json(move, ++ply, game.style));
  Json json;
  json.set("game", game.number)
      .set("white", side_json(game, chess::kWhite))
      .set("black", side_json(game, chess::kBlack))
      .set("result", game.script.result)
      .set("moves", std::move(moves));
  return json;
}

std::vector<std::string> puzzle_lines(const ReviewedGame& game) {
  std::vector<std::string> lines;
  for (size_t ply = 0; ply < game.moves.size(); ++ply) {
    const ReviewedMove& move = game.moves[ply];
    if (!move.is_puzzle) continue;
    const std::string fen = ChessText::format_position(move.position);
    const std::vector<std::string_view> fields = split_words(fen);
    std::string line;
    for (const std::string_view field : std::span(fields).first(4)) line.append(field) += ' ';
    line += "bm " + chess::format_san(move.position, move.best.moves[0]) + "; ";
    if (move.mark != Mark::kNone)
      line += "am " + chess::format_san(move.position, move.move) + "; ";
    line.append("hmvc ").append(fields[4]).append("; fmvn ").append(fields[5]).append("; ");
    line += "id \"game " + std::to_string(game.number) + " ply " + std::to_string(ply + 1) + "\"; ";
    line += "c1 " + epd_text(game.tag("White") + " - " + game.tag("Black")) + ';';
    lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace foxhound
