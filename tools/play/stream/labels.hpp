// Turns a game into the trainer's records, with no further search.
#pragma once

#include <string>

#include "eval/chess/net.hpp"
#include "tools/play/games/played_game.hpp"

namespace foxhound {

// Appends a TrainingRecord for each quiet position of a game that `net` played. Its lookahead is
// TD(λ): the mean of the expected scores from there on, each with λ times the weight of the last.
void append_labelled(const PlayedGame& game, const chess::Net& net, double lambda,
                     std::string& records);

}  // namespace foxhound
