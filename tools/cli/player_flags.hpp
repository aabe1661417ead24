// The flags that describe players, and where they play. Each reader throws InputError.
#pragma once

#include "tools/cli/arguments.hpp"
#include "tools/play/match/engine_games.hpp"

namespace foxhound::cli {

// `own`, then the flags for every player's limits and settings, then with_game_flags's.
std::vector<Flag> with_player_flags(std::vector<Flag> own);

// From the limits, --each and then the flag `name`.
PlayerSpec chosen_player(const Arguments& arguments, const std::string& name);
EngineGameSettings chosen_play(const Arguments& arguments, std::array<PlayerSpec, 2> players);

// Returns whether a GPU did the searching.
bool play_chosen_games(const Arguments& arguments, const EngineGameSettings& play,
                       Organiser& organiser);

}  // namespace foxhound::cli
