// The flags of the commands that play games. Each reader throws InputError.
#pragma once

#include <optional>

#include "tools/cli/arguments.hpp"
#include "tools/play/games/live_game.hpp"
#include "tools/play/games/openings.hpp"
#include "tools/play/match/event_settings.hpp"

namespace foxhound::cli {

inline constexpr int64_t kMostGames = 1'000'000'000'000;

// `own`, then the flags for openings, adjudication, the device and the report.
std::vector<Flag> with_game_flags(std::vector<Flag> own);

Openings chosen_openings(const Arguments& arguments, int random_plies_after_book);
Adjudication chosen_adjudication(const Arguments& arguments);
std::optional<double> chosen_seconds(const Arguments& arguments);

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
