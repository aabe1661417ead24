#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "engine/core/chances.hpp"
#include "engine/core/game_record.hpp"
#include "engine/search/jobs/job.hpp"
#include "engine/search/jobs/limits.hpp"
#include "engine/search/node/profile.hpp"

namespace foxhound {

class Worker;
class GameModule;

// How a game that alpha-beta cannot play is searched instead. A node is one playout.
class MonteCarloSearch {
 public:
  struct Resources {
    int threads;
    size_t tree_bytes;
    Tuned tuned;
  };

  virtual ~MonteCarloSearch() = default;

  // As ParallelSearch::run, for a game that is not over. With `limits.playouts`, one more thread
  // feeds that device.
  virtual SearchReport run(const GameRecord& game, const SearchLimits& limits,
                           const SearchSignals& signals, const Resources& resources,
                           const std::function<void(const SearchReport&)>& on_progress) const = 0;

  virtual std::unique_ptr<JobRunner> open_cpu_runner(const GameModule& game, int threads) const = 0;
};

// A game paired with its evaluator. Stateless, and lives as long as the program.
class GameModule {
 public:
  virtual ~GameModule() = default;

  virtual const Rules& rules() const = 0;
  virtual SearchStyle search_style() const = 0;

  // Null if the game has none of that name.
  virtual std::shared_ptr<const Weights> built_in_weights(std::string_view name) const = 0;

  Profile default_profile() const { return {built_in_weights("default"), {}}; }

  // From the contents of a net file. Throws InputError.
  virtual std::shared_ptr<const Weights> parse_weights(std::string_view file_contents) const = 0;

  // The static evaluation, for the side to move.
  virtual Score evaluate(const PackedState& state, const Profile& profile) const = 0;

  // Nothing if the score is no proof and the game has no model of it.
  virtual std::optional<Chances> chances(const PackedState& state, Score score) const = 0;

  // One thread's alpha-beta search, or null in a game that has none. Throws InputError if
  // FOXHOUND_ISA is unusable.
  virtual std::unique_ptr<Worker> make_worker(const Profile& profile) const = 0;

  // Null in a game that alpha-beta searches.
  virtual const MonteCarloSearch* monte_carlo() const = 0;
};

}  // namespace foxhound
