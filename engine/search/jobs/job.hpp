// One self-contained search, which the CPU or the GPU can run.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/core/drawing_keys.hpp"
#include "engine/core/lanes.hpp"
#include "engine/core/rules.hpp"
#include "engine/search/node/tunables.hpp"

namespace foxhound {

enum class JobKind : uint8_t {
  kStatic,      // The evaluation alone.
  kQuiescence,  // Noisy lines until the position is quiet.
  kSelective,   // Iterative deepening with the full PVS.
  kMinimax,     // Every line to the depth, with no cut-off and no table.
};

enum class TableScope : uint8_t {
  kPrivate,  // Its own table and history: the result depends on the job and its series alone.
  kShared,   // The device's table, which other jobs also read and write.
};

// A job searches no further from its root than this.
inline constexpr int kJobMaxPly = 64;
inline constexpr Depth kJobMaxDepth{kJobMaxPly - 4};
inline constexpr uint64_t kNoNodeLimit = ~uint64_t{0};

// The root moves that a selective job searches: all but those listed, or those alone.
struct RootMoves {
  static constexpr int kCapacity = 30;

  uint16_t count = 0;
  bool lists_the_allowed = false;
  uint16_t codes[kCapacity] = {};

  // Where neither list fits, it allows too many.
  static RootMoves of(std::span<const Move> allowed, std::span<const Move> legal) {
    RootMoves list;
    if (allowed.empty() || allowed.size() == legal.size()) return list;
    list.lists_the_allowed = allowed.size() <= kCapacity;
    for (const Move move : legal) {
      const bool is_allowed = std::find(allowed.begin(), allowed.end(), move) != allowed.end();
      if (is_allowed == list.lists_the_allowed && list.count < kCapacity)
        list.codes[list.count++] = code(move);
    }
    return list;
  }

  // Empty means all.
  std::vector<Move> allowed_in(const Rules& rules, const PackedState& state) const {
    std::vector<Move> moves = count == 0 ? std::vector<Move>() : rules.legal_moves(state);
    std::erase_if(moves, [&](Move move) { return !allow<OneLane>(move); });
    return moves;
  }

  template <class Lanes>
  FH_HD bool allow(Move move) const {
    const int listings =
        Lanes::sum_of(count, [&](int i) { return codes[i] == code(move) ? 1 : 0; });
    return (listings != 0) == lists_the_allowed;
  }
};

// Private jobs that pass one table and history on, as a player's moves in a game do.
struct Series {
  // Below the runner's appetite. Each place and profile has one series, and one job at a time.
  uint32_t place = 0;
  uint32_t turn = 0;  // Counted from one. Zero for a job that starts empty and leaves nothing.

  FH_HD bool exists() const { return turn != 0; }
  FH_HD bool starts_empty() const { return turn <= 1; }
};

struct alignas(16) Job {
  PackedState state;
  DrawingKeys drawing_keys;
  uint64_t id = 0;  // The caller's, returned with the result.
  // Selective jobs stop at `node_limit`, though depth 1 may take 65,536, and start no new depth
  // after `soft_node_limit`.
  uint64_t node_limit = kNoNodeLimit;
  uint64_t soft_node_limit = kNoNodeLimit;
  Window window;
  Depth depth = kJobMaxDepth;
  JobKind kind = JobKind::kSelective;
  TableScope scope = TableScope::kPrivate;
  Selectivity selectivity;
  uint16_t team_size = 1;  // Warps that search it together, in shared scope.
  uint8_t lead = 0;        // How far this member searches beyond its team's next depth.
  uint8_t profile = 0;     // Which of the runner's profiles evaluates and searches.
  Series series;
  RootMoves root_moves;
  // Not [[no_unique_address]]: with that, nvcc's code runs past the end of an array of jobs.
  JobTunables tunables;
};

struct alignas(16) JobResult {
  static constexpr int kMaxLine = 50;

  uint64_t id;
  uint64_t nodes;
  Score score;
  Depth depth;  // The last one completed; zero for static and quiescence jobs and finished games.
  Bound bound;
  bool is_final;  // False for a team's report of a completed depth while it searches on.
  uint16_t line_length;
  Move line[kMaxLine];  // Legal. Empty for static jobs, finished games and standing pat.

  std::span<const Move> moves() const { return {line, line_length}; }
  FH_HD Move first_move() const { return line_length > 0 ? line[0] : Move::kNone; }
  template <class Lanes>
  FH_HD void set_moves(const Move* first, int count) {
    const int length = lesser(count, int{kMaxLine});
    Lanes::for_each(length, [&](int i) { line[i] = first[i]; });
    Lanes::once([&] { line_length = static_cast<uint16_t>(length); });
  }
};

// Runs many jobs at once and returns their results in any order. One thread drives it.
class JobRunner {
 public:
  virtual ~JobRunner() = default;

  // How many jobs to keep submitted so that it never idles.
  virtual size_t appetite() const = 0;
  // How many, if each should be back within that time.
  virtual size_t appetite_within(double /*seconds*/) const { return appetite(); }

  // False when it is full: collect some results and try again.
  virtual bool try_submit(const Job& job) = 0;
  virtual bool try_collect(JobResult& result) = 0;

  // Sleeps until a result may be ready, and never for more than a few milliseconds.
  virtual void wait() = 0;

  // Every series at that place has had its last result.
  virtual void end_series(uint32_t /*place*/) {}
};

}  // namespace foxhound
