// A game as self-play and matches record it.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/packed_state.hpp"

namespace foxhound {

struct Opening {
  PackedState start;
  std::vector<Move> moves;  // Played from `start` without a search. The game is not over.
  bool chess960 = false;
};

struct PlayedPly {
  Move move = Move::kNone;
  uint8_t depth = 0;
  Bound bound = Bound::kExact;  // None if an outside engine keeps its opinion to itself.
  Score score = Score::kDraw;   // For the mover.
};

struct MoveTime {
  std::chrono::milliseconds spent;
  std::optional<std::chrono::milliseconds> left;  // On the mover's clock, if it has one.
};

// Its value is the first side's half points.
enum class GameResult : uint8_t { kSecondWins, kDraw, kFirstWins };

constexpr GameResult win_for(Side side) {
  return side == Side::kFirst ? GameResult::kFirstWins : GameResult::kSecondWins;
}

constexpr int half_points(GameResult result, Side side) {
  return side == Side::kFirst ? static_cast<int>(result) : 2 - static_cast<int>(result);
}

enum class Ending : uint8_t {
  kByRule,
  kAdjudicated,
  kLopsidedOpening,
  kByTablebase,
  // The side to move forfeits.
  kOutOfTime,
  kIllegalMove,
  kEngineFailed,
};

constexpr bool is_forfeit(Ending ending) { return ending >= Ending::kOutOfTime; }

struct PlayedGame {
  uint64_t number = 0;
  Opening opening;
  std::vector<PlayedPly> plies;
  GameResult result = GameResult::kDraw;
  Ending ending = Ending::kByRule;
  std::string fault;  // What the forfeiter did.
  uint64_t nodes = 0;
  Side forfeiter = Side::kFirst;
  // These are not kept for a game that was played in a batch.
  std::optional<std::chrono::system_clock::time_point> began{};
  std::chrono::system_clock::time_point ended{};
  std::vector<MoveTime> times{};  // By ply.
};

}  // namespace foxhound
