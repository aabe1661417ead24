// The fixed-size positions that tools/train reads. docs/selfplay.md gives the layout.
#pragma once

#include <string>

#include "engine/games/chess/chess.hpp"
#include "tools/play/games/played_game.hpp"

namespace foxhound {

// As the side to move sees it: that side is colour 0 and plays up the board.
struct TrainingRecord {
  static constexpr int kMostMen = 32;

  Bitboard occupied = 0;
  uint64_t men[2] = {};  // Four bits a man, in the order of their squares: 2 * type + colour.
  int16_t score = 0;
  uint8_t half_points = 0;
  uint8_t man_count = 0;
  uint8_t kings[2] = {};
  uint8_t unused[2] = {};

  // The position has at most kMostMen men.
  static TrainingRecord of(const chess::Position& position, Score score, GameResult result);
};

static_assert(sizeof(TrainingRecord) == 32);

std::string encode_training_header(uint64_t record_count);

}  // namespace foxhound
