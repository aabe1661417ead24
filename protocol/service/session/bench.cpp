#include "protocol/service/session/bench.hpp"

#include "engine/search/root/parallel_search.hpp"
#include "eval/registry/bench_positions.hpp"

namespace foxhound {

std::optional<NodeRate> run_bench(const GameModule& game, const Profile& profile,
                                  const BenchOptions& options, const SearchSignals& signals,
                                  const std::function<void(const std::string&)>& on_position) {
  const BenchSet set = bench_set(game);
  ParallelSearch search(game, profile);
  if (!search.set_threads(options.threads)) {
    throw InputError("this machine cannot start " + std::to_string(options.threads) + " threads");
  }
  NodeRate rate;
  for (const PackedState& state : set.positions) {
    search.clear();
    SearchLimits limits;
    limits.depth = options.depth.value_or(set.depth);
    const SearchReport report = search.run(GameRecord(game.rules(), state), limits, signals,
                                           nullptr, [](const SearchReport& /*progress*/) {});
    if (signals.stop) return std::nullopt;
    rate.time += Clock::now() - limits.start;
    rate.nodes += report.nodes;
    on_position(game.rules().format_position(state) + ": " + std::to_string(report.nodes));
  }
  return rate;
}

}  // namespace foxhound
