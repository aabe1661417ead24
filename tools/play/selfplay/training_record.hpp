// The fixed-size positions that tools/train reads. docs/selfplay.md gives the layout.
#pragma once

#include <string>

#include "engine/games/chess/chess.hpp"
#include "tools/play/games/played_game.hpp"

namespace foxhound {

// As the side to move sees it: that side is colour 0 and plays up the board.
struct TrainingRecord {
  static constexpr int kMostMen = 32;
  // A user's position may lack one of its labels.
  static constexpr int16_t kNoScore = INT16_MIN;
  static constexpr uint8_t kNoResult = 3;

  Bitboard occupied = 0;
  uint64_t men[2] = {};  // Four bits a man, in the order of their squares: 2 * type + colour.
  int16_t score = 0;
  uint8_t half_points = 0;
  uint8_t man_count = 0;
  uint8_t kings[2] = {};
  int16_t lookahead = 0;  // What the later scores of the game add to `score`, in the stream.

  // The position has at most kMostMen men.
  static TrainingRecord of(const chess::Position& position, Score score, GameResult result);
};

static_assert(sizeof(TrainingRecord) == 32);

std::string encode_training_header(uint64_t record_count);
bool is_training_file(std::string_view start);

// The same as the bullet trainer's ChessBoard, whose files have no header.
std::string bullet_bytes(const TrainingRecord& record);
bool is_bullet_file(std::string_view start);

}  // namespace foxhound
