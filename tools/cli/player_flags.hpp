// The flags that describe players, and where they play. Each reader throws InputError.
#pragma once

#include "tools/cli/arguments.hpp"
#include "tools/play/match/event_settings.hpp"

namespace foxhound::cli {

// `own`, then the flags for every player's limits and settings, then with_game_flags's.
std::vector<Flag> with_player_flags(std::vector<Flag> own);
// The same, with those for an event's files.
std::vector<Flag> with_event_flags(std::vector<Flag> own);

// The limits' flags are common settings, as are those of `each`.
PlayerSpec chosen_player(const Arguments& arguments, PlayerSettings each, const PlayerSettings& own,
                         const std::string& default_name);
PlaySetup chosen_play(const Arguments& arguments, std::vector<PlayerSpec> players);

// From --games, which must be even.
std::optional<uint64_t> chosen_pairs(const Arguments& arguments);
// Also refuses an output that is an input or another output.
EventSettings chosen_event(const Arguments& arguments, std::vector<PlayerSpec> players);

}  // namespace foxhound::cli
