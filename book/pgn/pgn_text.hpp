// The pieces of written PGN. Any text is safe in tag values and comments.
#pragma once

#include <string>
#include <string_view>

#include "engine/games/chess/chess.hpp"

namespace foxhound {

void append_pgn_tag(std::string& text, std::string_view name, std::string_view value);

// After a space, or on a new line if this one is full.
void append_pgn_word(std::string& text, const std::string& word);

// In braces, and with its line breaks.
std::string format_pgn_comment(std::string comment);

// Black's move has no number if it directly follows White's.
std::string format_numbered_move(const chess::Position& position, Move move, bool follows_move);

}  // namespace foxhound
