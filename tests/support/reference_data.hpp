// The files that tests/reference/README.md describes.
#pragma once

#include <gtest/gtest.h>

#include <fstream>
#include <string>

#include "engine/perft/suite_line.hpp"

namespace foxhound::testing {

inline std::string reference_path(const std::string& name) {
  return FOXHOUND_SOURCE_DIR "/tests/reference/" + name;
}

// `count` takes a position's text and a depth.
template <class Count>
void check_reference_counts(const std::string& game, LeafCount largest, Count count) {
  std::ifstream file(reference_path(game + ".epd"));
  int checked = 0;
  for (std::string line; std::getline(file, line);) {
    const SuiteLine parsed = parse_suite_line(line);
    for (const PerftClaim& claim : parsed.claims) {
      if (claim.leaves > largest) continue;
      ASSERT_EQ(count(parsed.position, claim.depth), claim.leaves) << line;
      ++checked;
    }
  }
  EXPECT_GE(checked, 25) << game;
}

}  // namespace foxhound::testing
