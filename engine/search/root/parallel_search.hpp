#pragma once

#include <functional>
#include <memory>

#include "engine/core/game_record.hpp"
#include "engine/search/jobs/game_module.hpp"
#include "engine/search/jobs/limits.hpp"

namespace foxhound {

class Offload;

// The search behind `go`: iterative deepening by a team of threads that share one table,
// or in Go a Monte Carlo tree. One thread at a time may call it.
class ParallelSearch {
 public:
  static constexpr int kMaxThreads = 1024;
  static constexpr size_t kDefaultTableMib = 16;
  static constexpr size_t kMaxTableMib = 128 * 1024 - 1;

  using Reporter = std::function<void(const SearchReport&)>;

  ParallelSearch(const GameModule& game, const Profile& profile);
  ~ParallelSearch();

  // Each returns false, and changes nothing, if the machine cannot provide that much.
  bool set_threads(int count);
  bool set_table_size(size_t mib);

  // Forgets everything, as between games.
  void clear();

  // Returns once a limit is reached, `signals.stop` is set or no depth is left, even when
  // pondering. `on_progress` runs on the calling thread after each depth; the returned report is
  // not passed to it. `offload` may be null.
  SearchReport run(const GameRecord& game, const SearchLimits& limits, const SearchSignals& signals,
                   Offload* offload, const Reporter& on_progress);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace foxhound
