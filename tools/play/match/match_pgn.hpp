#pragma once

#include "tools/play/games/played_game.hpp"
#include "tools/play/players/player_spec.hpp"

namespace foxhound {

struct GameHeading {
  std::string event;
  std::string round;
  std::array<std::string, 2> names;  // By side, as are the players.
  std::array<const PlayerSpec*, 2> players;
};

// With each move's score, depth and time as a comment. A game other than chess has a Variant tag,
// and its own notation.
std::string format_match_game(const Rules& rules, const PlayedGame& game,
                              const GameHeading& heading);

}  // namespace foxhound
