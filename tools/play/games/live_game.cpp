#include "tools/play/games/live_game.hpp"

#include <utility>

#include "engine/games/chess/notation.hpp"

namespace foxhound {
namespace {

// Whether its men could give mate after any series of legal moves (FIDE's article 6.9).
bool has_mating_material(const chess::Position& position, Side side) {
  using namespace chess;
  const Bitboard own = position.pieces(side) & ~position.pieces(kKing);
  const Bitboard others = position.pieces(~side) & ~position.pieces(kKing);
  // One knight, or bishops of one colour, need an enemy man that shuts in its own king and cannot
  // take or block them.
  if (own == 0) return false;
  if (!has_several_bits(own) && (own & position.pieces(kKnight)) != 0)
    return (others & ~position.pieces(kQueen)) != 0;
  return (own & ~position.pieces(kBishop)) != 0 ||
         !is_insufficient_material(position.pieces(kPawn), position.pieces(kKnight),
                                   position.pieces(kBishop));
}

}  // namespace

Adjudication Adjudication::usual_for(const Rules& rules) {
  if (rules.name() != "chess") return {};
  return {.win_plies = 4, .draw_plies = 12, .max_plies = 400};
}

LiveGame::LiveGame(const Rules& rules, const Adjudication& adjudication, uint64_t number,
                   Opening opening)
    : record_(rules, opening.start), adjudication_(adjudication) {
  constexpr size_t kUsualPlies = 128;
  for (const Move move : opening.moves) record_.play(move);
  game_.number = number;
  game_.opening = std::move(opening);
  game_.plies.reserve(kUsualPlies);
}

void LiveGame::play(const PlayedPly& ply, uint64_t nodes) {
  const Side mover = side();
  record_.play(ply.move);
  game_.plies.push_back(ply);
  game_.nodes += nodes;
  count_runs(ply, mover);
  const int limit = adjudication_.opening_limit;
  if (game_.plies.size() == 1 && limit != 0 && magnitude(points(ply.score)) > limit) {
    end(GameResult::kDraw, Ending::kLopsidedOpening);
  } else if (const std::optional<Outcome> outcome = record_.outcome()) {
    end_with(*outcome, Ending::kByRule);
  } else {
    adjudicate();
  }
}

void LiveGame::forfeit(Ending ending, std::string fault) {
  game_.fault = std::move(fault);
  game_.forfeiter = side();
  const bool is_drawn = ending == Ending::kOutOfTime && record_.rules().name() == "chess" &&
                        !has_mating_material(record_.state().as<chess::Position>(), ~side());
  end_with(is_drawn ? Outcome::kDraw : Outcome::kLoss, ending);
}

void LiveGame::count_runs(const PlayedPly& ply, Side mover) {
  const int lead = magnitude(points(ply.score));
  const Side leader = ply.score > Score::kDraw ? mover : ~mover;
  if (leader != std::exchange(winning_side_, leader)) winning_run_ = 0;
  const bool is_scored = ply.bound != Bound::kNone;
  winning_run_ = is_scored && lead >= adjudication_.win_score ? winning_run_ + 1 : 0;
  drawn_run_ = is_scored && lead <= adjudication_.draw_score ? drawn_run_ + 1 : 0;
}

void LiveGame::adjudicate() {
  // The tables' results hold only with the fifty-move count at zero.
  if (adjudication_.tablebase != nullptr &&
      record_.rules().reversible_plies(record_.state()) == 0) {
    if (const std::optional<Outcome> solved = adjudication_.tablebase->probe(record_.state(), {}))
      return end_with(*solved, Ending::kByTablebase);
  }
  const auto played = static_cast<int>(game_.plies.size());
  const bool looks_drawn = adjudication_.draw_plies != 0 && played >= adjudication_.draw_after &&
                           drawn_run_ >= adjudication_.draw_plies;
  if (adjudication_.win_plies != 0 && winning_run_ >= adjudication_.win_plies) {
    end(win_for(winning_side_), Ending::kAdjudicated);
  } else if (looks_drawn || played >= adjudication_.max_plies) {
    end(GameResult::kDraw, Ending::kAdjudicated);
  }
}

void LiveGame::end_with(Outcome outcome, Ending ending) {
  const Side winner = outcome == Outcome::kWin ? side() : ~side();
  end(outcome == Outcome::kDraw ? GameResult::kDraw : win_for(winner), ending);
}

void LiveGame::end(GameResult result, Ending ending) {
  game_.result = result;
  game_.ending = ending;
  is_over_ = true;
}

}  // namespace foxhound
