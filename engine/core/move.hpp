#pragma once

#include <cstdint>

#include "engine/core/portable.hpp"

namespace foxhound {

// A move of any game, in 15 bits. Each game chooses what the bits mean. Small types like this one
// are a whole word, as a GPU spends an instruction on every narrower value.
enum class Move : uint32_t {
  kNone = 0,
  // Hands the turn over against the rules, for null-move pruning and annotated games.
  kNull = 0x7FFF,
};

inline constexpr int kMoveBits = 15;

FH_HD constexpr uint32_t code(Move move) { return static_cast<uint32_t>(move); }

// The first player is White in chess and the fox in Fox and Hounds.
enum class Side : uint32_t { kFirst, kSecond };

FH_HD constexpr int index(Side side) { return static_cast<int>(side); }
FH_HD constexpr Side operator~(Side side) { return Side(index(side) ^ 1); }

// Which of a position's legal moves to generate. Noisy ones change the evaluation sharply.
enum class MoveSet : uint32_t { kNoisy, kQuiet, kAll };

// What move ordering knows about a move.
struct MoveFacts {
  int slot;   // Moves with the same slot share a history score. Below kMoveSlots.
  int prize;  // For a noisy move, the class of what it wins, in rising order. Below kPrizes.
  bool noisy;
};

// How a quiet move stands towards the opponent's threats.
struct Pressure {
  static constexpr int kKinds = 4;

  int kind = 0;    // In a game with exchanges, odd if it enters a threat.
  int relief = 0;  // What it takes out of attack, less what it puts in: -4 to 4.
};

inline constexpr int kMoveSlots = 768;
inline constexpr int kPrizes = 8;

}  // namespace foxhound
