#include "engine/parity/generate.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/parity/parity_run.hpp"

namespace foxhound::cli {
namespace {

int run_parity_solve(const Arguments& arguments) {
  const gpu::ParityOptions options{
      parity::Algorithm(arguments.choice("algorithm", {"zielonka", "si", "spm"}).value_or(0)),
      arguments.choice("attractor", {"sweep", "worklist"}) == 1};
  const DeviceRequest device{chosen_device(arguments), {{chosen_gpu_id(arguments)}}, 1};
  solve_parity_file(
      {arguments.operands().front(), options, !arguments.has("no-preprocess"), device}, print);
  return kExitOk;
}

int run_parity_verify(const Arguments& arguments) {
  const auto flaw = verify_parity_files(arguments.operands().front(), arguments.operands().back());
  print_line(flaw ? "wrong: " + *flaw : "verified");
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
