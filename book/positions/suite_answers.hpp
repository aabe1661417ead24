// What a test suite's EPD line expects of a search.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/games/chess/chess.hpp"

namespace foxhound {

// The `id` of an EPD line, or nothing.
std::string epd_id(std::string_view line);

struct SuiteAnswers {
  std::string id;
  std::vector<Move> best;       // `bm`
  std::vector<Move> to_avoid;   // `am`
  std::optional<int64_t> mate;  // `dm N` or `bm #N`, in moves; negative when the mover is mated.
  std::map<Move, int> points;   // The Strategic Test Suite's: `c0 "f5=10, Bf2=3"`.

  // Throws InputError if an operation is malformed, a move is illegal or nothing is expected.
  static SuiteAnswers parse(const chess::Position& position, std::string_view line);

  // A mate is solved by one as quick as the suite's.
  bool is_solved_by(Move move, Score score) const;
  bool mate_is_found_by(Score score) const;
  int points_for(Move move) const;
  int most_points() const;
};

}  // namespace foxhound
