#pragma once

#include "book/pgn/pgn_script.hpp"
#include "protocol/service/analysis/position_search.hpp"

namespace foxhound {

// The game with evaluations, marked mistakes and better lines. `analyses` are of its positions,
// from the first to the last. With `lists_lines`, every move gets its rivals' lines.
std::string annotated_pgn(const PgnScript& script, std::span<const PositionAnalysis> analyses,
                          bool lists_lines);

}  // namespace foxhound
