#pragma once

#include "engine/search/jobs/limits.hpp"
#include "engine/search/table/tablebase.hpp"

namespace foxhound {

// Gives a line its exact distance, and plays it out to the end. `table` ranks each move by its
// score, as perfect_play_in's does. A line from a position that it lacks stays as it is.
SearchLine played_out(SearchLine line, GameRecord game, const Tablebase& table);

}  // namespace foxhound
