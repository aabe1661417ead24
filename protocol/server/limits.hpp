// What one client may ask of the server. docs/server.md states each.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace foxhound::server {

inline constexpr size_t kUsualMostConnections = 10'000;
inline constexpr size_t kLongestLineKib = 64;
inline constexpr size_t kMostWaitingKib = 512;  // Of commands behind a search.
inline constexpr size_t kMostUnsentKib = 64;
inline constexpr size_t kLargestBodyMib = 16;
inline constexpr int kMostRequestsAtOnce = 8;  // That have a body.

inline constexpr std::chrono::seconds kUsualLongestSearch{60};
inline constexpr std::chrono::seconds kShortestTurn{2};  // On an engine that another client wants.
inline constexpr std::chrono::minutes kLongestAnalysis{10};
inline constexpr std::chrono::seconds kLongestStall{30};  // In a greeting, a request or a write.
inline constexpr std::chrono::hours kLongestSilence{1};

// A batched job cannot be stopped, so it must be short.
inline constexpr uint64_t kMostBatchedNodes = 20'000;
inline constexpr uint64_t kMostBatchedPlayouts = 128;

}  // namespace foxhound::server
