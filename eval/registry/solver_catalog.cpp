#include "eval/registry/solver_catalog.hpp"

#include "engine/solve/fox_table.hpp"
#include "engine/solve/line_boards.hpp"
#include "engine/solve/line_solver.hpp"
#include "engine/solve/reversi_solver.hpp"
#include "eval/registry/games.hpp"

namespace foxhound {
namespace {

template <Game G>
bool is_game(const Rules& rules) {
  return rules.name() == Notation<G>::kName;
}

template <Isa kIsa>
std::unique_ptr<Solver> solver_for(const Rules& rules, size_t bytes) {
  const auto for_lines = [&]<class Board>(Board /*kind*/) {
    return std::make_unique<LineSolver<Board, kIsa>>(bytes);
  };
  if (is_game<connect4::Position>(rules)) return for_lines(connect4::SolverBoard{});
  if (is_game<cube::Position<3>>(rules)) return for_lines(cube::SolverBoard<3>{});
  if (is_game<cube::Position<4>>(rules)) return for_lines(cube::SolverBoard<4>{});
  if (is_game<cube::Position<5>>(rules)) return for_lines(cube::SolverBoard<5>{});
  if (is_game<reversi::Position>(rules))
    return std::make_unique<reversi::DiscSolver<reversi::Evaluator, kIsa>>(bytes);
  return std::make_unique<fox_and_hounds::TableSolver>();
}

}  // namespace

void check_solvable(const Rules& rules) {
  if (is_game<connect4::Position>(rules) || is_game<reversi::Position>(rules) ||
      is_game<fox_and_hounds::Position>(rules) || rules.name().starts_with("cube"))
    return;
  throw InputError(std::string(rules.name()) +
                   " has no solver; give --game connect4, reversi, fox-and-hounds or a cube");
}

// Solving gains from popcnt and BMI, and nothing from wider vectors.
std::unique_ptr<Solver> open_solver(const Rules& rules, size_t table_mib, Isa isa) {
  check_solvable(rules);
  const size_t bytes = greater(table_mib, kLeastSolverTableMib) << 20;
  return isa == Isa::kPortable ? solver_for<Isa::kPortable>(rules, bytes)
                               : solver_for<Isa::kAvx2>(rules, bytes);
}

const Tablebase* perfect_play_in(const Rules& rules) {
  return is_game<fox_and_hounds::Position>(rules) ? &fox_and_hounds::perfect_play() : nullptr;
}

}  // namespace foxhound
