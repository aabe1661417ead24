#include <algorithm>
#include <iostream>
#include <sstream>

#include "engine/search/jobs/cpu_runner.hpp"
#include "eval/registry/catalog.hpp"
#include "gpu/search/gpu_search.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/play/stream/stream.hpp"

namespace foxhound::cli {
namespace {

std::vector<StreamSettings::OpenRunner> stream_runners(const Arguments& arguments) {
  const GameModule* chess = &find_game("chess");
  if (arguments.choice("device", {"cpu", "gpu"}).value_or(0) == 0) {
    return {[chess, threads = chosen_threads(arguments)](const Profile& profile, const Job&) {
      return open_cpu_runner(*chess, {profile}, threads);
    }};
  }
  std::vector<StreamSettings::OpenRunner> runners;
  const std::vector<int> ids = chosen_gpus(arguments).listed_ids();
  for (const int id : ids) {
    const gpu::DeviceSelection part{{id}, 1.0 / static_cast<double>(std::ranges::count(ids, id))};
    runners.emplace_back([=](const Profile& profile, const Job& largest) {
      return gpu::open_batch_runner(*chess, {profile}, {.devices = part, .largest_job = largest},
                                    log_warning);
    });
  }
  return runners;
}

int run_stream(const Arguments& arguments) {
  constexpr double kLongestRound = 86400;
  StreamSettings settings;
  settings.nodes = arguments.integer("nodes", 1, 1'000'000).value_or(settings.nodes);
  settings.lambda = arguments.real("lambda", 0, 1).value_or(settings.lambda);
  settings.seed = chosen_seed(arguments);
  settings.runners = stream_runners(arguments);
  settings.write = print;
  TrainingStream stream(std::move(settings));
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    double seconds = 0;
    std::string net;
    if (!std::getline(words >> seconds >> std::ws, net) || seconds < 0 || seconds > kLongestRound)
      throw InputError(in_quotes(line) + " is not SECONDS NET, for a round of at most a day");
    const StreamCounts counts = stream.play_round(load_profile(find_game("chess"), net), seconds);
    Summary(true)
        .count("games", counts.games)
        .count("positions", counts.positions)
        .count("nodes", counts.nodes)
        .print();
    flush_output();
  }
  return kExitOk;
}

}  // namespace

Command stream_command() {
  return {"selfplay stream",
          "Play for tools/train: a round for each input line `SECONDS NET`",
          "",
          {{"nodes", "N", "Start no new depth after N nodes of a move (default: 400)"},
           {"lambda", "L", "How far a label looks along its game, from 0 to 1 (default: 0.85)"},
           {"device", "DEVICE", "cpu or gpu (default: cpu)"},
           kGpuIdsFlag,
           kThreadsFlag,
           kSeedFlag},
          run_stream};
}

}  // namespace foxhound::cli
