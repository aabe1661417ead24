// Solves the positions of a text, a line each, on several threads or on a GPU.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "gpu/solve/gpu_solver.hpp"
#include "protocol/service/solve/solve_lines.hpp"

namespace foxhound {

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
