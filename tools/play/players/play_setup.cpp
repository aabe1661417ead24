#include "tools/play/players/play_setup.hpp"

#include <algorithm>
#include <numeric>

#include "engine/core/platform.hpp"
#include "protocol/service/reporting/log.hpp"

namespace foxhound {

std::vector<std::string> player_names(const PlaySetup& setup, const Rules& rules) {
  std::vector<std::string> names;
  for (const PlayerSpec& player : setup.players) {
    const std::string told =
        player.is_outside() ? introduce_engine(player, rules, setup.patience).name : "";
    const std::string wanted = player.has_own_name || told.empty() ? player.name : told;
    std::string name = wanted;
    for (int copy = 2; std::ranges::count(names, name) > 0; ++copy)
      name = wanted + " #" + std::to_string(copy);
    names.push_back(name);
  }
  return names;
}

std::vector<std::string> player_files(const PlaySetup& setup) {
  std::vector<std::string> paths;
  for (const PlayerSpec& player : setup.players)
    std::ranges::copy(player.files(), std::back_inserter(paths));
  return paths;
}

bool are_all_batched(const PlaySetup& setup) {
  return std::ranges::all_of(setup.players, &PlayerSpec::is_batched);
}

PlayerBatch::PlayerBatch(const GameModule& game, const PlaySetup& setup,
                         const std::vector<uint8_t>& players, const DeviceRequest& device)
    : rules_(game.rules()), setup_(setup), jobs_(setup.players.size()) {
  std::vector<Profile> profiles;
  Job largest = setup.players[players.front()].job(0);
  for (const uint8_t player : players) {
    const Job& job = jobs_[player] =
        setup.players[player].job(static_cast<uint8_t>(profiles.size()));
    profiles.push_back(setup.players[player].profile);
    largest.node_limit = greater(largest.node_limit, job.node_limit);
    largest.depth = greater(largest.depth, job.depth);
  }
  runner_ = open_runner_on_both(device, game, profiles, largest);
}

void PlayerBatch::play(Organiser& organiser) const {
  play_games(rules_, setup_.adjudication, *runner_.jobs, jobs_, organiser);
}

bool play_all_games(const GameModule& game, const PlaySetup& setup, Organiser& organiser) {
  if (are_all_batched(setup)) {
    std::vector<uint8_t> players(setup.players.size());
    std::iota(players.begin(), players.end(), 0);
    const PlayerBatch batch(game, setup, players, setup.device);
    batch.play(organiser);
    return batch.used_gpu();
  }
  const bool has_session = std::ranges::any_of(setup.players, [](const PlayerSpec& player) {
    return !player.is_batched() && !player.is_outside();
  });
  if (setup.device.choice == DeviceChoice::kGpu && !has_session) {
    throw InputError("--device gpu does not reach an outside engine; give it option.Device=gpu");
  }
  // By default a process's kernels share eight hardware queues, and wait for each other there.
  if (has_session) set_environment_default("CUDA_DEVICE_MAX_CONNECTIONS", "32");
  const bool has_gpu = play_engine_games(game, setup, organiser);
  if (has_session && setup.device.choice == DeviceChoice::kAuto)
    log_note(has_gpu ? "used the CPU and a GPU" : "used the CPU alone");
  return has_gpu;
}

}  // namespace foxhound
