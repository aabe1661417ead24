// A fixed amount of search. Its node count is a fingerprint of the search and the evaluation.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "engine/search/jobs/game_module.hpp"
#include "engine/search/jobs/limits.hpp"
#include "protocol/service/reporting/node_rate.hpp"

namespace foxhound {

struct BenchOptions {
  std::optional<int64_t> depth;  // By default the game's own.
  int threads = 1;               // The count is reproducible only with one.
};

// Describes each position's search to `on_position`. Empty if stopped. Throws InputError.
std::optional<NodeRate> run_bench(const GameModule& game, const Profile& profile,
                                  const BenchOptions& options, const SearchSignals& signals,
                                  const std::function<void(const std::string&)>& on_position);

}  // namespace foxhound
