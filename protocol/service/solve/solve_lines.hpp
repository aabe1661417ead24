// The lines that `solve` reads and writes.
#pragma once

#include "book/io/line_reader.hpp"
#include "engine/core/rules.hpp"
#include "engine/solve/solver.hpp"

namespace foxhound {

struct SolveRecord {
  PackedState state;
  std::string error_json;  // Empty for a good record.
};

// Skips blank lines and remarks. `solver` judges whether a position is within reach.
std::optional<SolveRecord> read_solve_record(LineReader& lines, const Rules& rules,
                                             const Solver& solver);

std::string solution_json(const Rules& rules, const PackedState& state, const Solution& solution);

}  // namespace foxhound
