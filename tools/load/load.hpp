// The server's load generator.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/rules.hpp"

namespace foxhound::load {

struct Plan {
  const Rules& rules;
  std::string address;
  uint16_t port;
  std::optional<std::string> token;
  int64_t connections = 5000;
  int64_t nuisances = 0;
  int64_t nodes = 5000;
  int64_t most_plies = 400;
  int64_t rounds = 1;
  int threads = 1;
  uint64_t seed = 1;
};

struct Findings {
  uint64_t games = 0;
  uint64_t faults = 0;
  std::vector<float> waits;  // Seconds for each move, in rising order.
  double seconds = 0;
  uint64_t server_bytes = 0;  // Its memory after the round, from /metrics.

  double wait_at(double share) const {
    return waits.empty()
               ? 0
               : waits[static_cast<size_t>(share * static_cast<double>(waits.size() - 1))];
  }
};

// In a round it opens every connection, and then each plays a whole game from its own random
// opening. It logs the first faults, and returns the number of all. Throws InputError if the server
// cannot be reached.
uint64_t play_rounds(Plan plan, const std::function<void(int64_t round, const Findings&)>& report);

}  // namespace foxhound::load
