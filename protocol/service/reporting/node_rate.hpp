#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace foxhound {

// How much was counted or searched, and in what time.
struct NodeRate {
  uint64_t nodes = 0;
  std::chrono::duration<double> time{0};

  uint64_t per_second() const {
    // A perft with a table can count more leaves in a second than 64 bits hold.
    constexpr double kFastest = 1e19;
    const double rate = time.count() > 0 ? static_cast<double>(nodes) / time.count() : 0;
    return static_cast<uint64_t>(rate < kFastest ? rate : kFastest);
  }

  // As OpenBench reads it.
  std::string bench_line() const {
    return std::to_string(nodes) + " nodes " + std::to_string(per_second()) + " nps";
  }
};

}  // namespace foxhound
