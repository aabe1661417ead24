#include "tools/play/games/live_game.hpp"

#include <utility>

namespace foxhound {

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

void LiveGame::play(const Ply& ply, uint64_t nodes) {
  const Side mover = side();
  record_.play(ply.move);
  game_.plies.push_back(ply);
  game_.nodes += nodes;
  count_runs(ply, mover);
  const int limit = adjudication_.opening_limit;
  if (game_.plies.size() == 1 && limit != 0 && magnitude(points(ply.score)) > limit) {
    end(GameResult::kDraw, Ending::kLopsidedOpening);
  } else if (const std::optional<Outcome> outcome = record_.outcome()) {
    const Side winner = *outcome == Outcome::kLoss ? mover : ~mover;
    end(*outcome == Outcome::kDraw ? GameResult::kDraw : win_for(winner), Ending::kByRule);
  } else {
    adjudicate();
  }
}

void LiveGame::forfeit(Ending ending, std::string fault) {
  game_.fault = std::move(fault);
  end(win_for(~side()), ending);
}

void LiveGame::count_runs(const Ply& ply, Side mover) {
  const int lead = magnitude(points(ply.score));
  const Side leader = ply.score > Score::kDraw ? mover : ~mover;
  if (leader != std::exchange(winning_side_, leader)) winning_run_ = 0;
  winning_run_ = ply.is_scored && lead >= adjudication_.win_score ? winning_run_ + 1 : 0;
  drawn_run_ = ply.is_scored && lead <= adjudication_.draw_score ? drawn_run_ + 1 : 0;
}

void LiveGame::adjudicate() {
  const auto played = static_cast<int>(game_.plies.size());
  const bool looks_drawn = adjudication_.draw_plies != 0 && played >= adjudication_.draw_after &&
                           drawn_run_ >= adjudication_.draw_plies;
  if (adjudication_.win_plies != 0 && winning_run_ >= adjudication_.win_plies) {
    end(win_for(winning_side_), Ending::kAdjudicated);
  } else if (looks_drawn || played >= adjudication_.max_plies) {
    end(GameResult::kDraw, Ending::kAdjudicated);
  }
}

void LiveGame::end(GameResult result, Ending ending) {
  game_.result = result;
  game_.ending = ending;
  is_over_ = true;
}

}  // namespace foxhound
