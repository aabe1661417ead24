// Plays games where their players belong: in a batch on a device, or each on a thread.
#pragma once

#include "protocol/service/devices/chosen_runner.hpp"
#include "tools/play/players/engine_games.hpp"

namespace foxhound {

// The user's, or else the engine's own, which it is started to tell. A name that is taken gets a
// number. Throws InputError for an engine that cannot play.
std::vector<std::string> player_names(const PlaySetup& setup, const Rules& rules);
std::vector<std::string> player_files(const PlaySetup& setup);

bool are_all_batched(const PlaySetup& setup);

// Some batched players on the CPU and a GPU, which takes two.
class PlayerBatch {
 public:
  PlayerBatch(const GameModule& game, const PlaySetup& setup, const std::vector<uint8_t>& players,
              const DeviceRequest& device);

  bool used_gpu() const { return runner_.used().has_gpu; }
  // The organiser must order games between these players alone.
  void play(Organiser& organiser) const;

 private:
  const Rules& rules_;
  const PlaySetup& setup_;
  std::vector<Job> jobs_;  // By the setup's players.
  ChosenRunner runner_;
};

// Returns whether a GPU took part.
bool play_all_games(const GameModule& game, const PlaySetup& setup, Organiser& organiser);

}  // namespace foxhound
