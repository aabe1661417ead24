// The lines that `solve` reads and writes.
#pragma once

#include <span>

#include "book/io/line_reader.hpp"
#include "engine/core/rules.hpp"
#include "engine/solve/solver.hpp"

namespace foxhound {

struct SolveRecord {
  // The position, and then the one after each of `moves`. None for a bad record.
  std::vector<PackedState> positions;
  std::optional<std::vector<Move>> moves;  // If every move is to be scored.
  std::string error_json;
};

struct SolveInput {
  LineReader& lines;
  const Rules& rules;
  bool scores_all_moves = false;
};

// Skips blank lines and remarks. `solver` judges whether a position is within reach.
std::optional<SolveRecord> read_solve_record(const SolveInput& input, const Solver& solver);

// There is a solution for each of its positions.
std::string solution_json(const Rules& rules, const SolveRecord& record,
                          std::span<const Solution> solutions);

}  // namespace foxhound
