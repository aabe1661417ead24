#pragma once

#include <string>

#include "tools/play/games/played_game.hpp"

namespace foxhound {

// A chess game of a match, with each move's score and depth as a comment.
std::string format_match_game(const PlayedGame& game, const std::string& white,
                              const std::string& black);

}  // namespace foxhound
