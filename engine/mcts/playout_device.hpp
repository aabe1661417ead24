// Where playouts run.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "engine/mcts/playout.hpp"

namespace foxhound::go {

// For one thread. The ends depend on the starts alone, and not on the device.
class PlayoutDevice {
 public:
  virtual ~PlayoutDevice() = default;

  // `ends` is as long as `starts`.
  virtual void run(Policy policy, std::span<const PlayoutStart> starts,
                   std::span<PlayoutEnd> ends) = 0;
};

// Runs them on the calling thread.
std::unique_ptr<PlayoutDevice> open_cpu_playouts();

}  // namespace foxhound::go
