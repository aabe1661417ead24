#include "tools/play/match/match_pgn.hpp"

#include "book/pgn/pgn_game.hpp"
#include "protocol/service/reporting/report_text.hpp"

namespace foxhound {
namespace {

using SystemClock = std::chrono::system_clock;

constexpr std::string_view kSideNames[] = {"White", "Black"};

std::string date_text(SystemClock::time_point time, char separator) {
  const std::chrono::year_month_day date(std::chrono::floor<std::chrono::days>(time));
  return fmt::format("{1}{0}{2:02}{0}{3:02}", separator, static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string hours_text(SystemClock::duration time, int hour_digits) {
  const std::chrono::hh_mm_ss parts(time);
  return fmt::format("{:0{}}:{:02}:{:02}", parts.hours().count(), hour_digits,
                     parts.minutes().count(), parts.seconds().count());
}

std::string moment_text(SystemClock::time_point time) {
  return date_text(time, '-') + "T" +
         hours_text(time - std::chrono::floor<std::chrono::days>(time), 2) + " +0000";
}

std::string control_text(const PlayerSpec& player) {
  if (player.clock) return player.clock->text();
  return player.move_time ? format_seconds(*player.move_time) + "/move" : "-";
}

// As Cute Chess writes it, and then the clock as GUIs read it.
std::string comment_on(const PlayedGame& game, size_t number) {
  const PlayedPly& ply = game.plies[number];
  std::string text;
  const auto out = std::back_inserter(text);
  if (ply.bound != Bound::kNone) {
    const char sign = ply.score < Score::kDraw ? '-' : '+';
    const int size = magnitude(points(ply.score));
    if (is_decisive(ply.score)) {
      fmt::format_to(out, "{}M{}/{} ", sign, plies_to_end(ply.score), int{ply.depth});
    } else {
      fmt::format_to(out, "{}{}.{:02}/{} ", sign, size / 100, size % 100, int{ply.depth});
    }
  }
  if (number < game.times.size()) {
    const auto& [spent, left] = game.times[number];
    fmt::format_to(out, "{}.{:03}s ", spent.count() / 1000, spent.count() % 1000);
    if (left) fmt::format_to(out, "[%clk {}.{:03}] ", hours_text(*left, 1), left->count() % 1000);
  }
  if (ply.bound == Bound::kLower) text += "lowerbound ";
  if (ply.bound == Bound::kUpper) text += "upperbound ";
  if (!text.empty()) text.pop_back();
  return text;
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

std::string chess_draw_rule(const Rules& rules, const PackedState& end) {
  if (!rules.has_moves(end)) return "stalemate";
  if (!rules.is_drawn_by_rule(end)) return "3-fold repetition";
  return rules.reversible_plies(end) >= chess::kFiftyMovePlies ? "fifty moves rule"
                                                               : "insufficient mating material";
}

// In the words of Cute Chess where it has them, as scripts look for those.
std::string reason_for_end(const Rules& rules, const PlayedGame& game, const PackedState& end) {
  const bool is_draw = game.result == GameResult::kDraw;
  const std::string winner(kSideNames[game.result == GameResult::kFirstWins ? 0 : 1]);
  const std::string forfeiter(kSideNames[index(game.forfeiter)]);
  std::string verdict = is_draw ? "Draw" : winner + " wins";
  switch (game.ending) {
    case Ending::kByRule:
      if (rules.name() != "chess") return verdict;
      return is_draw ? "Draw by " + chess_draw_rule(rules, end) : winner + " mates";
    case Ending::kByTablebase: return verdict + " by adjudication: SyzygyTB";
    case Ending::kOutOfTime:
      return is_draw ? "Draw by timeout vs insufficient material" : forfeiter + " loses on time";
    case Ending::kIllegalMove: return forfeiter + " makes an illegal move";
    case Ending::kEngineFailed: return forfeiter + " disconnects";
    default: return verdict + " by adjudication";
  }
}

std::vector<PgnTag> tags_of(const PlayedGame& game, const GameHeading& heading,
                            const std::string& result, const std::string& reason) {
  std::vector<PgnTag> tags = {{"Event", heading.event},
                              {"Site", "?"},
                              {"Date", date_text(game.began.value_or(SystemClock::now()), '.')},
                              {"Round", heading.round},
                              {"White", heading.names[0]},
                              {"Black", heading.names[1]},
                              {"Result", result}};
  if (game.began) {
    tags.insert(tags.end(), {{"GameDuration", hours_text(game.ended - *game.began, 2)},
                             {"GameEndTime", moment_text(game.ended)},
                             {"GameStartTime", moment_text(*game.began)}});
  }
  tags.insert(tags.end(),
              {{"PlyCount", std::to_string(game.opening.moves.size() + game.plies.size())},
               {"Termination", termination_of(game.ending)},
               {"TerminationDetails", game.fault.empty() ? reason : game.fault}});
  const std::string white = control_text(*heading.players[0]);
  const std::string black = control_text(*heading.players[1]);
  if (white == black) {
    tags.push_back({"TimeControl", white});
  } else {
    tags.insert(tags.end(), {{"WhiteTimeControl", white}, {"BlackTimeControl", black}});
  }
  return tags;
}

// All but the start comes from `pgn`.
std::string format_other_game(const Rules& rules, PackedState state, const PgnGame& pgn) {
  std::string text;
  for (const auto& [name, value] : pgn.tags) append_pgn_tag(text, name, value);
  append_pgn_tag(text, "Variant", rules.name());
  const std::string start = rules.format_position(state);
  if (start != rules.format_position(rules.start())) {
    append_pgn_tag(text, "SetUp", "1");
    append_pgn_tag(text, "FEN", start);
  }
  text += '\n';
  int number = 1;
  for (size_t ply = 0; ply < pgn.moves.size(); ++ply) {
    const bool is_first = rules.side(state) == Side::kFirst;
    append_pgn_word(text, std::to_string(is_first ? number : number++) +
                              (is_first ? ". " : "... ") +
                              rules.format_move(state, pgn.moves[ply], {}));
    rules.play(state, pgn.moves[ply]);
    if (!pgn.comments[ply].empty()) append_pgn_word(text, format_pgn_comment(pgn.comments[ply]));
  }
  append_pgn_word(text, pgn.result);
  return text + "\n\n";
}

}  // namespace

std::string format_match_game(const Rules& rules, const PlayedGame& game,
                              const GameHeading& heading) {
  constexpr std::string_view kResults[] = {"0-1", "1/2-1/2", "1-0"};
  PgnGame pgn;
  pgn.result = kResults[half_points(game.result, Side::kFirst)];
  pgn.moves = game.opening.moves;
  pgn.comments.assign(pgn.moves.size(), "book");
  for (size_t ply = 0; ply < game.plies.size(); ++ply) {
    pgn.moves.push_back(game.plies[ply].move);
    pgn.comments.push_back(comment_on(game, ply));
  }
  PackedState end = game.opening.start;
  for (const Move move : pgn.moves) rules.play(end, move);
  const std::string reason = reason_for_end(rules, game, end);
  if (!pgn.comments.empty())
    pgn.comments.back() += (pgn.comments.back().empty() ? "" : ", ") + reason;
  pgn.tags = tags_of(game, heading, pgn.result, reason);
  if (rules.name() != "chess") return format_other_game(rules, game.opening.start, pgn);
  pgn.start = game.opening.start.as<chess::Position>();
  pgn.chess960 = game.opening.chess960;
  return format_pgn(pgn);
}

}  // namespace foxhound
