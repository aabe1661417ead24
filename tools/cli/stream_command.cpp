#include <iostream>

#include "eval/registry/catalog.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/play/stream/rounds.hpp"

namespace foxhound::cli {
namespace {

int run_stream(const Arguments& arguments) {
  StreamSettings settings;
  settings.nodes = arguments.integer("nodes", 1, 1'000'000).value_or(settings.nodes);
  settings.lambda = arguments.real("lambda", 0, 1).value_or(settings.lambda);
  settings.seed = chosen_seed(arguments);
  if (const auto book = arguments.text("book"))
    settings.book = read_opening_book(LineReader(*book), find_game("chess").rules());
  settings.write = print;
  const bool on_gpu = arguments.choice("device", {"cpu", "gpu"}) == 1;
  const DeviceRequest device{on_gpu ? DeviceChoice::kGpu : DeviceChoice::kCpu,
                             chosen_gpus(arguments), chosen_threads(arguments)};
  play_requested_rounds(std::move(settings), device, std::cin, [](const StreamCounts& counts) {
    Summary(true)
        .count("games", counts.games)
        .count("positions", counts.positions)
        .count("nodes", counts.nodes)
        .print();
    flush_output();
  });
  return kExitOk;
}

}  // namespace

Command stream_command() {
  return {"selfplay stream",
          "Play for tools/train: a round for each input line `SECONDS NET`",
          "",
          {{"nodes", "N", "Start no new depth after N nodes of a move (default: 400)"},
           {"lambda", "L", "How far a label looks along its game, from 0 to 1 (default: 0.85)"},
           {"book", "FILE", "Start most games from these position lines, EPD or PGN"},
           {"device", "DEVICE", "cpu or gpu (default: cpu)"},
           kGpuIdsFlag,
           kThreadsFlag,
           kSeedFlag},
          run_stream};
}

}  // namespace foxhound::cli
