#pragma once

#include "book/positions/position_reader.hpp"
#include "engine/games/go/position.hpp"

namespace foxhound {

// Whether a trimmed line is the first of an SGF record.
bool starts_sgf(std::string_view line, const Rules& rules);

// The positions of an SGF record's main line.
class SgfWalk {
 public:
  // Throws InputError if the record is bad, or the game is not Go.
  SgfWalk(LineReader& lines, const Rules& rules, PgnPositions wanted);

  std::optional<PositionEntry> next();

 private:
  std::vector<go::Position> positions_;
  GameRecord record_;
  bool wants_final_;
  size_t ply_ = 0;
};

}  // namespace foxhound
