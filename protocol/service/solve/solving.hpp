// Solves the positions of a text, a line each, on several threads or on a GPU.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "book/io/line_reader.hpp"
#include "gpu/solve/gpu_solver.hpp"

namespace foxhound {

struct SolvingTotals {
  uint64_t positions = 0;
  uint64_t bad_records = 0;
};

using SolutionWriter = std::function<void(std::string_view json)>;

// A thread runs each solver. `write` gets one JSON line for each record, in input order, from one
// thread at a time. What it or the reader throws is thrown once the positions in hand are done.
SolvingTotals solve_positions(LineReader& lines, const Rules& rules,
                              std::span<const std::unique_ptr<Solver>> solvers,
                              const SolutionWriter& write);

struct GpuSolving {
  gpu::GpuSolver& gpu;
  // Provides the solvers that finish the work.
  std::function<std::span<const std::unique_ptr<Solver>>(const gpu::GpuError&)> after_fault;
};

// The same lines, in batches.
SolvingTotals solve_positions(LineReader& lines, const Rules& rules, const GpuSolving& means,
                              const SolutionWriter& write);

}  // namespace foxhound
