#pragma once

#include "tools/play/match/event_settings.hpp"

namespace foxhound {

struct Rating {
  // Not a number outside the rated group.
  Estimate elo;
  // How many players it has scored against, directly or through others. One who has only won
  // against a group is above all in it.
  int reach = 0;
};

// The ratings under which the results are likeliest, with a draw as half a win, and a mean of zero.
// They are finite only within a group in which each player reaches every other, and the largest
// such group is rated. docs/match.md defines the errors.
std::vector<Rating> fit_ratings(size_t players, std::span<const Matchup> pairings,
                                std::span<const MatchScore> scores);

}  // namespace foxhound
