#pragma once

#include "tools/play/games/openings.hpp"

namespace foxhound {

// Openings of which no two end in the same position, as a game that is played again is no new
// evidence. One that would gets more random moves.
class FreshOpenings {
 public:
  explicit FreshOpenings(const Openings& openings);

  // `number` is at least that of the last call. Nothing once no new position can be found.
  const std::optional<Opening>& at(uint64_t number);
  bool has_lengthened() const { return has_lengthened_; }

 private:
  std::optional<Opening> next();
  // Marks the position, and returns whether it was new.
  bool claim(const GameRecord& game);

  const Openings* openings_;
  // A Bloom filter, so that memory is flat. Its rare false alarm only lengthens an opening.
  std::vector<bool> seen_;
  uint64_t drawn_ = 0;  // From `openings_`.
  uint64_t given_ = 0;
  std::optional<Opening> last_;
  bool has_lengthened_ = false;
};

}  // namespace foxhound
