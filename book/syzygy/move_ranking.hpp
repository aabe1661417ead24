#pragma once

#include <span>

#include "engine/search/table/tablebase.hpp"

namespace foxhound::syzygy {

// What the tables say of a move, knowing nothing of the game's past.
struct MoveValue {
  Move move;
  Outcome outcome;  // For its player, if there were no fifty-move rule.
  int distance;     // The plies up to the next capture, pawn move or mate, this one included.
};

// Adds the fifty-move clock and repetition.
std::vector<RootRanking::Verdict> judge_moves(const GameRecord& game,
                                              std::span<const MoveValue> values, bool fifty_moves);

}  // namespace foxhound::syzygy
