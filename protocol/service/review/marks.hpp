// What a move lost, and what a coach would call that.
#pragma once

#include "engine/search/jobs/game_module.hpp"

namespace foxhound {

enum class Mark { kNone, kInaccuracy, kMistake, kBlunder };

struct MarkInfo {
  double least_loss;  // In expected points.
  std::string_view sign;
  std::string_view glyph;
  std::string_view name;
};

inline constexpr MarkInfo kMarkInfos[] = {{0, "", "", ""},
                                          {0.07, "?!", "$6", "Inaccuracy"},
                                          {0.14, "?", "$2", "Mistake"},
                                          {0.25, "??", "$4", "Blunder"}};

constexpr const MarkInfo& info_of(Mark mark) { return kMarkInfos[static_cast<int>(mark)]; }

// Turns one position's scores into the points, from 0 to 1, that a person may expect.
class ExpectedPoints {
 public:
  ExpectedPoints(const GameModule& game, const PackedState& state);

  double operator()(Score score) const;

 private:
  double even_lead_;  // The score at which the engine wins half its games.
};

inline constexpr int kLongestPlainMate = 5;  // In moves.

// These take the scores of the best move and of the one played.
bool misses_mate(Score best, Score played);
Mark mark_for(const ExpectedPoints& expected, Score best, Score played);

// One side's moves, in any number of games.
struct MoveTally {
  uint64_t moves = 0;
  uint64_t lost_millionths = 0;  // Of a point.
  uint64_t lost_centipawns = 0;
  uint64_t inaccuracies = 0;
  uint64_t mistakes = 0;
  uint64_t blunders = 0;

  void add(double loss, Score best, Score played, Mark mark);
  MoveTally& operator+=(const MoveTally& more);

  // From 100 down. It halves for each mistake's worth that the average move loses.
  double accuracy() const;
  double average_loss() const;
};

}  // namespace foxhound
