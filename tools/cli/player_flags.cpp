#include "tools/cli/player_flags.hpp"

#include <algorithm>

#include "engine/core/platform.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/game_flags.hpp"
#include "tools/cli/runner_choice.hpp"

namespace foxhound::cli {

std::vector<Flag> with_player_flags(std::vector<Flag> own) {
  own.insert(own.end(),
             {
                 {"each", "KEY=VALUE", "A setting of both players", true},
                 {"nodes", "N", "Nodes a move for both (default: 5000, without a clock)"},
                 {"tc", "CLOCK", "A clock for both, in seconds: 10+0.1, or 40/60"},
                 {"movetime", "MS", "A fixed time a move for both"},
                 {"concurrency", "N",
                  "Games at once with clocks, options or outside engines (default: 1)"},
                 {"time-margin", "MS", "How far a clock may run over (default: 50)"},
                 {"timeout", "MS", "The wait for any answer that no clock limits (default: 60000)"},
             });
  return with_game_flags(std::move(own));
}

PlayerSpec chosen_player(const Arguments& arguments, const std::string& name) {
  std::vector<std::string> settings;
  for (const std::string key : {"nodes", "tc", "movetime"}) {
    if (const auto value = arguments.text(key)) settings.push_back(key + "=" + *value);
  }
  for (const std::string& source : {std::string("each"), name}) {
    for (const std::string& setting : arguments.texts(source)) settings.push_back(setting);
  }
  const GameModule& game = chosen_game(arguments);
  try {
    return parse_player(settings, game, name);
  } catch (const InputError& error) {
    throw InputError("the " + name + " player: " + error.what());
  }
}

EngineGameSettings chosen_play(const Arguments& arguments, std::array<PlayerSpec, 2> players) {
  constexpr int64_t kMostThreads = 1024;
  constexpr int64_t kLongestWaitMs = 1'000'000'000;
  EngineGameSettings play;
  play.players = std::move(players);
  play.adjudication = chosen_adjudication(arguments);
  const bool is_batched = std::ranges::all_of(play.players, &PlayerSpec::is_batched);
  play.concurrency = static_cast<int>(
      arguments.integer("concurrency", 1, is_batched ? 1024 * kMostThreads : kMostThreads)
          .value_or(1));
  const auto read = [&](std::string_view flag, Milliseconds& time, int64_t lowest) {
    time = Milliseconds(arguments.integer(flag, lowest, kLongestWaitMs).value_or(time.count()));
  };
  read("time-margin", play.patience.time_margin, 0);
  read("timeout", play.patience.timeout, 1);
  play.device.choice = chosen_device(arguments);
  play.device.gpus = chosen_gpus(arguments);
  play.notify = log_warning;
  return play;
}

bool play_chosen_games(const Arguments& arguments, const EngineGameSettings& play,
                       Organiser& organiser) {
  const auto& [first, second] = play.players;
  if (!first.is_batched() || !second.is_batched()) {
    const bool has_session = std::ranges::any_of(play.players, [](const PlayerSpec& player) {
      return !player.is_batched() && !player.is_outside();
    });
    if (play.device.choice == DeviceChoice::kGpu && !has_session) {
      throw InputError("--device gpu does not reach an outside engine; give it option.Device=gpu");
    }
    // By default a process's kernels share eight hardware queues, and wait for each other there.
    if (has_session) set_environment_default("CUDA_DEVICE_MAX_CONNECTIONS", "32");
    const bool has_gpu = play_engine_games(chosen_game(arguments), play, organiser);
    if (has_session && play.device.choice == DeviceChoice::kAuto)
      log_note(has_gpu ? "used the CPU and a GPU" : "used the CPU alone");
    return has_gpu;
  }
  const Job jobs[] = {first.job(0), second.job(1)};
  const Job& largest = jobs[jobs[1].node_limit > jobs[0].node_limit ? 1 : 0];
  const ChosenRunner runner =
      open_chosen_runner(arguments, {first.profile, second.profile}, largest);
  play_games(chosen_game(arguments).rules(), play.adjudication, *runner.jobs, jobs, organiser);
  return runner.gpu != nullptr;
}

}  // namespace foxhound::cli
