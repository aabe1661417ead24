// A search's reports as the protocol's lines, without a final line feed.
#pragma once

#include <string>

#include "engine/core/game_record.hpp"
#include "engine/perft/perft.hpp"
#include "protocol/service/session/game_setup.hpp"

namespace foxhound::text {

inline constexpr std::string_view kNoBestMove = "bestmove (none)";

// The GPU's counts if it helped, then a scored line for each of the report's lines.
std::string info_lines(const SearchReport& report, const GameSetup& setup);

// Those, and `bestmove`.
std::string answer_lines(const SearchReport& report, const GameSetup& setup);

// A `move: count` line for each branch, then the total.
std::string perft_lines(const PerftResult& result, const GameRecord& game, MoveStyle style);

}  // namespace foxhound::text
