// The position keys of Polyglot books.
#pragma once

#include <vector>

#include "engine/games/chess/chess.hpp"

namespace foxhound::polyglot {

// `last_move` led to the position, or is Move::kNone. The format counts an en passant square even
// where the capture is illegal, and a Position forgets such a square.
uint64_t key_of(const chess::Position& position, Move last_move);

// The key for each move that may have led to the position. Nearly always there is one.
std::vector<uint64_t> possible_keys(const chess::Position& position);

}  // namespace foxhound::polyglot
