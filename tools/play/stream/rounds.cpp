#include "tools/play/stream/rounds.hpp"

#include <algorithm>
#include <sstream>

#include "engine/core/input_error.hpp"
#include "eval/registry/catalog.hpp"
#include "protocol/service/devices/chosen_runner.hpp"

namespace foxhound {
namespace {

std::vector<DeviceRequest> feeder_devices(const DeviceRequest& device) {
  if (device.choice == DeviceChoice::kCpu) return {device};
  std::vector<DeviceRequest> parts;
  const std::vector<int> ids = device.gpus.listed_ids();
  for (const int id : ids) {
    const gpu::DeviceSelection part{{id}, 1.0 / static_cast<double>(std::ranges::count(ids, id))};
    parts.push_back({device.choice, part});
  }
  return parts;
}

}  // namespace

void play_requested_rounds(StreamSettings settings, const DeviceRequest& device,
                           std::istream& requests,
                           const std::function<void(const StreamCounts&)>& report) {
  constexpr double kLongestRound = 86400;
  const GameModule& game = find_game("chess");
  for (const DeviceRequest& part : feeder_devices(device)) {
    settings.runners.emplace_back([&game, part](const Profile& profile, const Job& largest) {
      return open_runner_on(part, game, {profile}, largest).jobs;
    });
  }
  TrainingStream stream(std::move(settings));
  for (std::string line; std::getline(requests, line);) {
    std::istringstream words(line);
    double seconds = 0;
    std::string net;
    if (!std::getline(words >> seconds >> std::ws, net) || seconds < 0 || seconds > kLongestRound)
      throw InputError(in_quotes(line) + " is not SECONDS NET, for a round of at most a day");
    report(stream.play_round(load_profile(game, net), seconds));
  }
}

}  // namespace foxhound
