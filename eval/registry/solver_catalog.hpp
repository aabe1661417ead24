// Which games can be solved, and by what.
#pragma once

#include <memory>

#include "engine/core/isa.hpp"
#include "engine/search/table/tablebase.hpp"
#include "engine/solve/solver.hpp"

namespace foxhound {

// A smaller table would have too few buckets to tell all positions apart.
inline constexpr size_t kLeastSolverTableMib = 16;

// Throws InputError if the game has no solver.
void check_solvable(const Rules& rules);

// Throws as check_solvable does, and std::bad_alloc.
std::unique_ptr<Solver> open_solver(const Rules& rules, size_t table_mib, Isa isa = selected_isa());

// Null unless the whole game is solved. The first call takes a fraction of a second.
const Tablebase* perfect_play_in(const Rules& rules);

}  // namespace foxhound
