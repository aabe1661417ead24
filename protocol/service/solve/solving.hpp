// Solves the positions of a text, a line each, on several threads or on a GPU.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "book/io/line_reader.hpp"
#include "engine/core/rules.hpp"
#include "engine/solve/solver.hpp"
#include "gpu/solve/gpu_solver.hpp"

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

struct SolvingTotals {
  uint64_t positions = 0;
  uint64_t bad_records = 0;
  uint64_t nodes = 0;  // Counted by solve_file.
};

using SolutionWriter = std::function<void(std::string_view json)>;

// A thread runs each solver. `write` gets one JSON line for each record, in input order, from one
// thread at a time. What it or the reader throws is thrown once the positions in hand are done.
SolvingTotals solve_positions(const SolveInput& input,
                              std::span<const std::unique_ptr<Solver>> solvers,
                              const SolutionWriter& write);

struct GpuSolving {
  gpu::GpuSolver& gpu;
  // Provides the solvers that finish the work.
  std::function<std::span<const std::unique_ptr<Solver>>(const gpu::GpuError&)> after_fault;
};

// The same lines, in batches.
SolvingTotals solve_positions(const SolveInput& input, const GpuSolving& means,
                              const SolutionWriter& write);

struct SolveSettings {
  std::string input;
  const Rules* rules = nullptr;
  bool scores_all_moves = false;
  int threads = 1;
  std::optional<size_t> table_mib;                            // For each thread.
  std::function<std::unique_ptr<gpu::GpuSolver>()> open_gpu;  // It returns null for the CPU.
  SolutionWriter print;
};

// All of `foxhound solve`. Throws InputError.
SolvingTotals solve_file(const SolveSettings& settings);

}  // namespace foxhound
