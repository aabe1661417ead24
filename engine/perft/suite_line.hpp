// One line of a perft suite: `POSITION ;D1 20 ;D2 400` or `POSITION;DEPTH;COUNT`. A .perft file
// spreads a case over several: `id NAME`, `epd POSITION`, and a `perft DEPTH COUNT` for each count.
#pragma once

#include <string_view>
#include <vector>

#include "engine/perft/leaf_count.hpp"

namespace foxhound {

struct PerftClaim {
  int depth;
  LeafCount leaves;
};

struct SuiteLine {
  enum class Kind { kWholeCase, kName, kPosition, kCount };

  Kind kind;
  std::string_view position{};
  std::vector<PerftClaim> claims{};
};

// Throws InputError.
SuiteLine parse_suite_line(std::string_view line);

}  // namespace foxhound
