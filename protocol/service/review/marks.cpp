#include "protocol/service/review/marks.hpp"

#include <cmath>

namespace foxhound {

ExpectedPoints::ExpectedPoints(const GameModule& game, const PackedState& state) {
  int low = 0;
  int high = points(Score::kMaxEvaluation);
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    const int wins = game.chances(state, Score(middle)).value_or(Chances{}).win;
    (2 * wins >= Chances::kCertain ? high : low) = middle;
  }
  even_lead_ = high;
}

// The engine's own chances are all but certain at twice the even lead, while people still spoil
// such games. So the chances set the scale, and the curve is flatter.
double ExpectedPoints::operator()(Score score) const {
  constexpr double kLeadsForTenToOne = 4;
  if (magnitude(points(score)) > points(Score::kMaxEvaluation)) return points(score) > 0 ? 1 : 0;
  return 1 / (1 + std::pow(10, -points(score) / even_lead_ / kLeadsForTenToOne));
}

bool misses_mate(Score best, Score played) {
  if (!is_win(best) || moves_to_end(best) > kLongestPlainMate) return false;
  // A slower mate is as good, unless it is too long to see or the game could have ended at once.
  const int allowed = moves_to_end(best) == 1 ? 1 : kLongestPlainMate;
  return !is_win(played) || moves_to_end(played) > allowed;
}

Mark mark_for(const ExpectedPoints& expected, Score best, Score played) {
  const double loss = expected(best) - expected(played);
  for (const Mark mark : {Mark::kBlunder, Mark::kMistake, Mark::kInaccuracy}) {
    if (loss >= info_of(mark).least_loss) return mark;
  }
  return misses_mate(best, played) ? Mark::kInaccuracy : Mark::kNone;
}

void MoveTally::add(double loss, Score best, Score played, Mark mark) {
  // Beyond this a game is decided, and one mate would outweigh all its other moves.
  const auto capped = [](Score score) { return clamped(points(score), -1000, 1000); };
  ++moves;
  lost_millionths += std::llround(1e6 * loss);
  lost_centipawns += greater(capped(best) - capped(played), 0);
  inaccuracies += mark == Mark::kInaccuracy ? 1 : 0;
  mistakes += mark == Mark::kMistake ? 1 : 0;
  blunders += mark == Mark::kBlunder ? 1 : 0;
}

MoveTally& MoveTally::operator+=(const MoveTally& more) {
  moves += more.moves;
  lost_millionths += more.lost_millionths;
  lost_centipawns += more.lost_centipawns;
  inaccuracies += more.inaccuracies;
  mistakes += more.mistakes;
  blunders += more.blunders;
  return *this;
}

double MoveTally::accuracy() const {
  const double loss =
      static_cast<double>(lost_millionths) / 1e6 / static_cast<double>(greater<uint64_t>(moves, 1));
  return 100 * std::exp2(-loss / info_of(Mark::kMistake).least_loss);
}

double MoveTally::average_loss() const {
  return static_cast<double>(lost_centipawns) / static_cast<double>(greater<uint64_t>(moves, 1));
}

}  // namespace foxhound
