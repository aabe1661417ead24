#include "protocol/service/review/review_html.hpp"

#include <sstream>

#include "book/pgn/pgn_game.hpp"
#include "engine/core/board_text.hpp"
#include "engine/core/text.hpp"
#include "protocol/service/reporting/escaping.hpp"
#include "protocol/service/review/chessmen.hpp"

namespace foxhound {
namespace {

constexpr std::string_view kHtmlHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Foxhound review</title>
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { display: flex; flex-direction: column; max-width: 960px; margin: auto; padding: 16px; }
h1 { order: -2; margin: 0; }
#players { order: -1; }
section { margin-top: 24px; border-top: 1px solid #8886; overflow-wrap: anywhere; }
.game { content-visibility: auto; contain-intrinsic-size: auto 1200px; }
table { margin: 12px 0; border-collapse: collapse; }
th, td { padding: 2px 7px; text-align: right; }
th:first-child, td:first-child { padding-left: 0; text-align: left; }
th { overflow-wrap: normal; }
.moves > span, .moves > a { white-space: nowrap; }
.moves a { font-weight: 700; text-decoration: none; }
.faint, q { opacity: 0.7; }
.graph { width: 100%; border-radius: 8px; background: #453f3a; }
.boards { display: grid; grid-template-columns: repeat(auto-fill, minmax(220px, 1fr)); gap: 16px; }
figure { margin: 0; }
figure:target { outline: 3px solid #2f7de1; outline-offset: 4px; }
use { stroke: #1d1a17; stroke-width: 3; stroke-linecap: round; stroke-linejoin: round; }
.w { fill: #fdfaf4; }
.b { fill: #453f3a; }
.m1 { color: #2f7de1; }
.m2 { color: #d98200; }
.m3, .error { color: #d93025; }
</style>
<h1>Foxhound review</h1>
<svg width="0" height="0" aria-hidden="true"><defs>
<pattern id="squares" width="200" height="200" patternUnits="userSpaceOnUse">
<path fill="#eedcc0" d="M0 0h200v200H0z"/><path fill="#b88b62" d="M100 0h100v100H0v100h100z"/>
</pattern>
<marker id="tip" refX="1" refY="2" markerWidth="4" markerHeight="4" orient="auto">
<path fill="context-stroke" d="M0 .4 2.6 2 0 3.6z"/>
</marker>)";

constexpr std::string_view kTallyHeads =
    "<th>Accuracy<th>Average loss<th class=m1 title=Inaccuracies>?!"
    "<th class=m2 title=Mistakes>?<th class=m3 title=Blunders>??";

void put_tally(std::ostream& html, const MoveTally& tally) {
  html << "<td>" << (tally.moves > 0 ? one_decimal(tally.accuracy()) + '%' : "") << "<td>"
       << (tally.moves > 0 ? one_decimal(tally.average_loss()) : "") << "<td>" << tally.inaccuracies
       << "<td>" << tally.mistakes << "<td>" << tally.blunders << '\n';
}

std::string marked_move(const ReviewedMove& move, bool follows_move = false) {
  return format_numbered_move(move.position, move.move, follows_move) +
         std::string(info_of(move.mark).sign);
}

std::string anchor_of(const ReviewedGame& game, size_t ply) {
  return 'g' + std::to_string(game.number) + 'p' + std::to_string(ply + 1);
}

void put_link(std::ostream& html, const ReviewedGame& game, size_t ply) {
  html << "<a class=m" << static_cast<int>(game.moves[ply].mark) << " href=\"#"
       << anchor_of(game, ply) << "\">";
}

void put_graph(std::ostream& html, const ReviewedGame& game) {
  constexpr int kWidth = 960;
  constexpr int kHeight = 160;
  const auto x_at = [&](size_t ply) { return (ply + 1) * kWidth / (game.moves.size() + 1); };
  const auto y_at = [&](size_t ply) {
    return 6 + static_cast<int>((kHeight - 12) * (1 - game.moves[ply].whites_points()));
  };
  html << R"(<svg class=graph viewBox="0 0 960 160" aria-label="White's expected points">)"
       << R"(<path fill="#eee6da" d="M0 160V)" << y_at(0);
  for (size_t ply = 0; ply < game.moves.size(); ++ply) html << 'L' << x_at(ply) << ' ' << y_at(ply);
  html << R"(H960V160z"/><path stroke="#888" d="M0 80h960"/>)";
  for (size_t ply = 0; ply < game.moves.size(); ++ply) {
    if (game.moves[ply].mark == Mark::kNone) continue;
    put_link(html, game, ply);
    html << "<circle fill=currentColor r=6 cx=" << x_at(ply) << " cy=" << y_at(ply) << "><title>"
         << marked_move(game.moves[ply]) << "</title></circle></a>";
  }
  html << "</svg>\n";
}

void put_comments(std::ostream& html, const PgnScript::Words& words) {
  int depth = 0;
  for (const std::string& word : words) {
    depth += word == "(" ? 1 : word == ")" ? -1 : 0;
    if (depth > 0 || !word.starts_with('{')) continue;
    const std::string_view text = trim(std::string_view(word).substr(1, word.size() - 2));
    const bool is_command = text.starts_with("[%") && text.ends_with(']');
    if (!is_command) html << "<q>" << escape_markup(text) << "</q> ";
  }
}

void put_moves(std::ostream& html, const ReviewedGame& game) {
  html << "<p class=moves>";
  put_comments(html, game.script.opening);
  for (size_t ply = 0; ply < game.moves.size(); ++ply) {
    const ReviewedMove& move = game.moves[ply];
    if (move.mark == Mark::kNone) {
      html << "<span>" << marked_move(move, ply > 0) << "</span> ";
    } else {
      put_link(html, game, ply);
      html << marked_move(move, ply > 0) << "</a> ";
    }
    put_comments(html, game.script.plies[ply].words);
  }
  html << game.script.result << "</p>\n";
}

// The board as `viewer` sees it.
class Diagram {
 public:
  Diagram(std::ostream& html, const chess::Position& position, Side viewer)
      : html_(html), position_(position), is_turned_(viewer == chess::kBlack) {}

  // `arrows` are each a move and its colour.
  void put(std::initializer_list<std::pair<Move, const char*>> arrows) const {
    constexpr const char* kShapes[] = {"pawn", "knight", "bishop", "rook", "queen", "king"};
    const std::string fen = Notation<chess::Position>::format_position(position_);
    const BoardLetters letters =
        parse_board_field(fen.substr(0, fen.find(' ')), chess::kPieceLetters);
    html_ << R"(<svg viewBox="0 0 800 800" role=img aria-label=")" << fen
          << R"svg("><path fill="url(#squares)" d="M0 0h800v800H0z"/>)svg";
    for (int square = 0; square < 64; ++square) {
      const size_t piece = chess::kPieceLetters.find(letters[square]);
      if (piece == std::string_view::npos) continue;
      html_ << "<use href=\"#" << kShapes[piece / 2] << "\" class=" << (piece % 2 == 0 ? 'w' : 'b')
            << " x=" << left_of(square) << " y=" << top_of(square) << " />";
    }
    for (const auto& [move, colour] : arrows) put_arrow(move, colour);
    html_ << "</svg>";
  }

 private:
  int left_of(int square) const { return 100 * (is_turned_ ? 7 - square % 8 : square % 8); }
  int top_of(int square) const { return 100 * (is_turned_ ? square / 8 : 7 - square / 8); }

  void put_arrow(Move move, const char* colour) const {
    const std::string text = Notation<chess::Position>::format_move(position_, move, {});
    const int from = index(parse_square(text.substr(0, 2)).value_or(Square{}));
    const int to = index(parse_square(text.substr(2, 2)).value_or(Square{}));
    html_ << "<path opacity=.8 stroke-width=16 marker-end=\"url(#tip)\" stroke=" << colour
          << " d=\"M" << left_of(from) + 50 << ' ' << top_of(from) + 50 << 'L' << left_of(to) + 50
          << ' ' << top_of(to) + 50 << "\"/>";
  }

  std::ostream& html_;
  const chess::Position& position_;
  bool is_turned_;
};

void put_marked_board(std::ostream& html, const ReviewedGame& game, size_t ply) {
  constexpr size_t kLongestLineShown = 8;
  const ReviewedMove& move = game.moves[ply];
  const Side mover = move.position.side();
  html << "<figure id=" << anchor_of(game, ply) << '>';
  Diagram(html, move.position, mover)
      .put({{move.move, "#d93025"}, {move.best.moves[0], "#1a8a3a"}});
  html << "<figcaption><b class=m" << static_cast<int>(move.mark) << '>' << marked_move(move)
       << "</b> " << verdict_text(move) << "<br><span class=faint>"
       << score_for_white(move.best.score, mover) << " &rarr; "
       << score_for_white(move.played.score, mover) << "<br>";
  chess::Position position = move.position;
  for (size_t step = 0; step < lesser(move.best.moves.size(), kLongestLineShown); ++step) {
    html << format_numbered_move(position, move.best.moves[step], step > 0) << ' ';
    position.play(move.best.moves[step]);
  }
  html << "</span></figcaption></figure>\n";
}

}  // namespace

std::string html_beginning() {
  return std::string(kHtmlHead) + std::string(kChessmenSvg) + "</defs></svg>\n";
}

std::string review_html(const ReviewedGame& game) {
  std::ostringstream html;
  html << "<section class=game><h2>" << game.number << ". " << escape_markup(game.tag("White"))
       << " &ndash; " << escape_markup(game.tag("Black")) << ", " << game.script.result
       << "</h2>\n<p class=faint>";
  for (const char* name : {"Event", "Site", "Date"}) {
    if (const std::string value = game.tag(name); !value.starts_with('?'))
      html << escape_markup(value) << " &nbsp; ";
  }
  html << "</p>\n<table><tr><th>Player" << kTallyHeads << '\n';
  for (const Side side : {chess::kWhite, chess::kBlack})
    put_tally(html << "<tr><td>" << escape_markup(game.name_of(side)), game.sides[index(side)]);
  html << "</table>\n";
  if (!game.moves.empty()) put_graph(html, game);
  put_moves(html, game);
  html << "<div class=boards>\n";
  chess::Position last = game.script.start;
  for (size_t ply = 0; ply < game.moves.size(); ++ply) {
    if (game.moves[ply].mark != Mark::kNone) put_marked_board(html, game, ply);
    last.play(game.moves[ply].move);
  }
  Diagram(html << "<figure>", last, chess::kWhite).put({});
  html << "<figcaption>The last position</figcaption></figure></div></section>\n";
  return html.str();
}

std::string html_error(const std::string& message) {
  return "<section><p class=error>" + escape_markup(message) + "</p></section>\n";
}

std::string html_ending(const PlayerTotals& totals) {
  std::ostringstream html;
  html << "<section id=players><h2>Players</h2><table><tr><th>Player<th>Games<th>Points"
       << kTallyHeads << '\n';
  for (const PlayerTotals::Player& player : totals.ranked()) {
    html << "<tr><td>" << escape_markup(player.name) << "<td>" << player.games << "<td>"
         << one_decimal(static_cast<double>(player.half_points) / 2);
    put_tally(html, player.tally);
  }
  html << "</table></section>\n</html>\n";
  return html.str();
}

}  // namespace foxhound
