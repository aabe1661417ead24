#include "tools/play/stream/labels.hpp"

#include <algorithm>
#include <cmath>

#include "tools/play/selfplay/training_record.hpp"

namespace foxhound {
namespace {

// From -1 for a sure loss to 1 for a sure win, as the trainer reads the net's output.
double expectation_of(Score score, int scale) {
  return std::tanh(static_cast<double>(points(score)) / scale);
}

Score score_expecting(double expectation, int scale) {
  constexpr double kSurest = 0.9999;
  return Score(std::lround(std::atanh(std::clamp(expectation, -kSurest, kSurest)) * scale));
}

}  // namespace

void append_labelled(const PlayedGame& game, const chess::Net& net, double lambda,
                     std::string& records) {
  std::vector<chess::Position> positions{game.opening.start.as<chess::Position>()};
  positions.reserve(game.plies.size() + 1);
  for (const Move move : game.opening.moves) positions.back().play(move);
  for (const PlayedPly& ply : game.plies) positions.push_back(after(positions.back(), ply.move));

  // A verdict by score adds nothing to that score, and would only confirm its mistakes.
  double ahead = game.ending == Ending::kByRule
                     ? half_points(game.result, positions.back().side()) - 1
                     : -expectation_of(game.plies.back().score, net.scale(positions.back().men()));
  for (size_t number = game.plies.size(); number-- > 0;) {
    const chess::Position& position = positions[number];
    const PlayedPly& ply = game.plies[number];
    const int scale = net.scale(position.men());
    ahead = std::lerp(expectation_of(ply.score, scale), -ahead, lambda);
    if (is_proven(ply.score) || position.in_check() || position.facts(ply.move).noisy) continue;
    TrainingRecord record = TrainingRecord::of(position, ply.score, game.result);
    // Such a game may only have been cut short.
    if (game.ending != Ending::kByRule && game.result == GameResult::kDraw)
      record.half_points = TrainingRecord::kNoResult;
    record.lookahead = static_cast<int16_t>(score_expecting(ahead, scale) - ply.score);
    records.append(reinterpret_cast<const char*>(&record), sizeof record);
  }
}

}  // namespace foxhound
