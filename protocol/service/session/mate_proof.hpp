#pragma once

#include "engine/search/root/parallel_search.hpp"

namespace foxhound {

// Pruning can hide a short mate at any depth. If only its depth ended the search that gave
// `report`, without the mate that `limits` asks for, this looks again at full width. Returns the
// line of the mate that it finds, or else that of `report`.
SearchReport with_mate_proof(SearchReport report, const GameModule& module, const Profile& profile,
                             const GameRecord& game, SearchLimits limits,
                             const SearchSignals& signals);

}  // namespace foxhound
