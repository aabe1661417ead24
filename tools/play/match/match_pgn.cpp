#include "tools/play/match/match_pgn.hpp"

#include <chrono>

#include "book/pgn/pgn_game.hpp"

namespace foxhound {
namespace {

std::string two_digits(unsigned value) { return std::to_string(100 + value).substr(1); }

std::string today() {
  using namespace std::chrono;
  const year_month_day date(floor<days>(system_clock::now()));
  return std::to_string(static_cast<int>(date.year())) + "." +
         two_digits(static_cast<unsigned>(date.month())) + "." +
         two_digits(static_cast<unsigned>(date.day()));
}

std::string comment_on(const Ply& ply) {
  if (!ply.is_scored) return "";
  const int size = magnitude(points(ply.score));
  const std::string amount = is_decisive(ply.score)
                                 ? "M" + std::to_string(plies_to_end(ply.score))
                                 : std::to_string(size / 100) + "." + two_digits(size % 100);
  return (ply.score < Score::kDraw ? "-" : "+") + amount + "/" + std::to_string(ply.depth);
}

// The values that the PGN standard lists.
std::string termination_of(Ending ending) {
  switch (ending) {
    case Ending::kByRule: return "normal";
    case Ending::kOutOfTime: return "time forfeit";
    case Ending::kIllegalMove: return "rules infraction";
    case Ending::kEngineFailed: return "abandoned";
    default: return "adjudication";
  }
}

}  // namespace

std::string format_match_game(const PlayedGame& game, const std::string& white,
                              const std::string& black) {
  constexpr std::string_view kResults[] = {"0-1", "1/2-1/2", "1-0"};
  PgnGame pgn;
  pgn.tags = {{"Event", "Foxhound match"},
              {"Date", today()},
              {"Round", std::to_string(game.number / 2 + 1) + (game.number % 2 == 0 ? ".1" : ".2")},
              {"White", white},
              {"Black", black},
              {"Termination", termination_of(game.ending)}};
  if (!game.fault.empty()) pgn.tags.push_back({"TerminationDetails", game.fault});
  pgn.start = game.opening.start.as<chess::Position>();
  pgn.chess960 = game.opening.chess960;
  pgn.moves = game.opening.moves;
  pgn.comments.assign(pgn.moves.size(), "book");
  for (const Ply& ply : game.plies) {
    pgn.moves.push_back(ply.move);
    pgn.comments.push_back(comment_on(ply));
  }
  pgn.result = kResults[half_points(game.result, Side::kFirst)];
  return format_pgn(pgn);
}

}  // namespace foxhound
