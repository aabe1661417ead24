#include "book/parity/parity_text.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/parity/generate.hpp"
#include "engine/parity/preprocess.hpp"
#include "engine/parity/verify.hpp"
#include "gpu/parity/parity_solver.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/gpu_or_cpu.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/summary.hpp"

namespace foxhound::cli {
namespace {

parity::GameFile chosen_parity_game(const Arguments& arguments) {
  Warnings warnings;
  parity::GameFile file = parity::read_game(open_file(arguments.operands().front()), warnings);
  for (const std::string& warning : warnings) log_warning(warning);
  return file;
}

int run_parity_solve(const Arguments& arguments) {
  // The CPU is done with less before a GPU is open, or has launched a kernel.
  constexpr size_t kEdgesWorthAGpu = 10'000'000;
  constexpr size_t kSmallestGpuPiece = 256;
  const gpu::ParityOptions options{
      gpu::ParityAlgorithm(arguments.choice("algorithm", {"zielonka", "si", "spm"}).value_or(0)),
      arguments.choice("attractor", {"sweep", "worklist"}) == 1};
  parity::GameFile file;
  const double reading = seconds_of([&] { file = chosen_parity_game(arguments); });
  const size_t edges = file.game.successors.ends.size();
  auto gpu = open_on_chosen_device(arguments, edges >= kEdgesWorthAGpu, 1, [&] {
    return gpu::open_gpu_parity_solver(chosen_gpu_id(arguments));
  });
  const auto cpu = gpu::open_cpu_parity_solver();
  const parity::Solve solve = [&](const parity::Game& game) {
    try {
      if (gpu && (&game == &file.game || game.size() >= kSmallestGpuPiece))
        return gpu->solve(game, options);
    } catch (const gpu::GpuError& error) {
      log_warning(std::string("the GPU failed (") + error.what() + "); going on with the CPU");
      gpu.reset();
    }
    return cpu->solve(game, options);
  };
  parity::Solution solution;
  const double solving = seconds_of([&] {
    solution =
        arguments.has("no-preprocess") ? solve(file.game) : solve_in_pieces(file.game, solve);
  });
  write_solution(file, solution, print);
  log_note(std::to_string(file.game.size()) + " vertices, " + std::to_string(edges) +
           " edges, read in " + with_decimals(reading, 4) + " seconds, solved in " +
           with_decimals(solving, 4));
  return kExitOk;
}

int run_parity_verify(const Arguments& arguments) {
  const parity::GameFile file = chosen_parity_game(arguments);
  const std::optional<parity::Flaw> flaw =
      find_flaw(file.game, read_solution(open_file(arguments.operands().back()), file));
  print_line(flaw ? "wrong: vertex " + std::to_string(file.ids[flaw->vertex]) + " " +
                        std::string(flaw->what)
                  : "verified");
  return flaw ? kExitCheckFailed : kExitOk;
}

int run_parity_generate(const Arguments& arguments) {
  constexpr int64_t kMost = parity::kMostVertices;
  parity::RandomShape shape{500'000};
  const auto set = [&](const char* flag, uint32_t& value) {
    value = static_cast<uint32_t>(arguments.integer(flag, 1, kMost).value_or(value));
  };
  set("vertices", shape.vertices);
  set("priorities", shape.priorities);
  set("least-degree", shape.least_degree);
  set("most-degree", shape.most_degree);
  shape.seed = chosen_seed(arguments);
  if (shape.least_degree > shape.most_degree)
    throw InputError("--least-degree is above --most-degree");
  if (size_t{shape.vertices} * shape.most_degree > parity::kMostEdges)
    throw InputError("the game could have more than 4,000,000,000 edges");
  const bool is_clustered = arguments.choice("kind", {"steady", "clustered"}) == 1;
  write_game(is_clustered ? clustered_game(shape) : steady_game(shape), print);
  return kExitOk;
}

}  // namespace

Command parity_solve_command() {
  return {"parity solve",
          "Solve a parity game in PGSolver's format",
          "FILE",
          {{"algorithm", "NAME", "zielonka, si or spm (default: zielonka)"},
           {"no-preprocess", "", "Give the algorithm the whole game as it is"},
           {"attractor", "KIND", "On a GPU: sweep or worklist (default: sweep)"},
           kDeviceFlag,
           kGpuIdFlag},
          run_parity_solve};
}

Command parity_verify_command() {
  return {"parity verify",
          "Check the solution of a parity game",
          "GAME SOLUTION",
          {},
          run_parity_verify};
}

Command parity_generate_command() {
  return {"parity generate",
          "Print a random parity game",
          "",
          {{"kind", "KIND", "steady or clustered (default: steady)"},
           {"vertices", "N", "How many (default: 500000)"},
           {"priorities", "N", "How many (default: 16)"},
           {"least-degree", "N", "The fewest edges of a vertex (default: 2)"},
           {"most-degree", "N", "The most (default: 32)"},
           kSeedFlag},
          run_parity_generate};
}

}  // namespace foxhound::cli
