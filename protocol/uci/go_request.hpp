// The words of a `go`, which can be read before its position is known.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/game_record.hpp"
#include "engine/search/jobs/limits.hpp"

namespace foxhound::text {

struct GoRequest {
  using Number = std::optional<int64_t>;

  Number first_time, second_time, first_increment, second_increment;
  Number moves_to_go, move_time, depth, nodes, mate, perft;
  bool infinite = false;
  bool ponder = false;
  std::vector<std::string> search_moves;
  Warnings warnings;

  // Whether it ends without a `stop`, once it is not pondering.
  bool is_bounded() const;
  // Whether a delay of some seconds could overstep a time limit.
  bool is_hurried() const;
};

// Never throws: each `go` must get its answer. An unreadable limit counts as zero.
GoRequest parse_go(std::string_view words);

// The limits for the side to move in `game`.
SearchLimits limits_of(const GoRequest& request, const GameRecord& game, Warnings& warnings);

// Time lost before the search, as in opening a GPU, comes off the clock. If it counted as thinking,
// the search would think itself done after one ply.
void start_clock(SearchLimits& limits, Clock::time_point since);

}  // namespace foxhound::text
