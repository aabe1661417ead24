#include "tools/parity/parity_run.hpp"

#include "book/io/line_reader.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/parity/solve.hpp"
#include "protocol/service/reporting/log.hpp"

namespace foxhound {
namespace {

parity::GameFile read_parity_file(const std::string& path) {
  Warnings warnings;
  parity::GameFile file = parity::read_game(text_chunks(path), warnings);
  for (const std::string& warning : warnings) log_warning(warning);
  return file;
}

}  // namespace

void solve_parity_file(const ParitySettings& settings, const parity::WriteText& write) {
  // The CPU is done with less before a GPU is open, or has launched a kernel.
  constexpr size_t kEdgesWorthAGpu = 10'000'000;
  constexpr size_t kSmallestGpuPiece = 256;
  parity::GameFile file;
  const double reading = seconds_of([&] { file = read_parity_file(settings.input); });
  const size_t edges = file.game.successors.ends.size();
  auto gpu = open_chosen_gpu(settings.device, edges >= kEdgesWorthAGpu,
                             [&] { return gpu::open_gpu_parity_solver(settings.device.gpu_id()); });
  const parity::Solve solve = [&](const parity::Game& game) {
    try {
      if (gpu && (&game == &file.game || game.size() >= kSmallestGpuPiece))
        return gpu->solve(game, settings.options);
    } catch (const gpu::GpuError& error) {
      log_warning(std::string("the GPU failed (") + error.what() + "); going on with the CPU");
      gpu.reset();
    }
    return parity::solve(game, settings.options.algorithm);
  };
  parity::Solution solution;
  const double solving = seconds_of([&] {
    solution = settings.preprocesses ? solve_in_pieces(file.game, solve) : solve(file.game);
  });
  write_solution(file, solution, write);
  log_note(std::to_string(file.game.size()) + " vertices, " + std::to_string(edges) +
           " edges, read in " + with_decimals(reading, 4) + " seconds, solved in " +
           with_decimals(solving, 4));
}

std::optional<std::string> verify_parity_files(const std::string& game,
                                               const std::string& solution) {
  const parity::GameFile file = read_parity_file(game);
  const std::optional<parity::Flaw> flaw =
      find_flaw(file.game, read_solution(text_chunks(solution), file));
  if (!flaw) return std::nullopt;
  return "vertex " + std::to_string(file.ids[flaw->vertex]) + " " + std::string(flaw->what);
}

}  // namespace foxhound
