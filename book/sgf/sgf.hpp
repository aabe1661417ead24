// Go records in the Smart Game Format.
#pragma once

#include <vector>

#include "book/io/line_reader.hpp"
#include "engine/games/go/position.hpp"

namespace foxhound {

// The main line of the first game: its start, and the position after each move. Stones that are set
// up or removed count as part of the position before them. Throws InputError.
std::vector<go::Position> read_sgf(LineReader& lines, int usual_komi_halves);

// From a number of points, such as 6.5, rounded to half a point. Nothing beyond ±1000.
std::optional<int> parse_komi_halves(std::string_view text);

}  // namespace foxhound
