// The games of eval/registry/games.hpp, for code that chooses one by name.
#pragma once

#include <span>
#include <string_view>

#include "engine/search/jobs/game_module.hpp"

namespace foxhound {

// Chess comes first.
std::span<const GameModule* const> all_games();

// Ignores case. Throws InputError, listing the names.
const GameModule& find_game(std::string_view name);

// The profile for a user's choice of net: "default" or "" for the built-in one, "none" for the
// hand-written evaluation, another built-in one's name, or a file's path. Throws InputError, naming
// the file.
Profile load_profile(const GameModule& game, const std::string& eval_file);

}  // namespace foxhound
