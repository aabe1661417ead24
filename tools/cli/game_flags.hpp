// The flags that `selfplay` and `match` share. Each reader throws InputError.
#pragma once

#include <optional>

#include "tools/cli/arguments.hpp"
#include "tools/play/games/live_game.hpp"
#include "tools/play/games/openings.hpp"

namespace foxhound::cli {

inline constexpr int64_t kMostGames = 1'000'000'000'000;

// `own`, then the flags for openings, adjudication, the device and the report.
std::vector<Flag> with_game_flags(std::vector<Flag> own);

Openings chosen_openings(const Arguments& arguments, int random_plies_after_book);
Adjudication chosen_adjudication(const Arguments& arguments);
std::optional<double> chosen_seconds(const Arguments& arguments);

}  // namespace foxhound::cli
