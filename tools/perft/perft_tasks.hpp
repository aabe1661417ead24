// What the perft command can do. Each function throws InputError.
#pragma once

#include "engine/perft/chess/last_moves.hpp"
#include "tools/perft/perft_device.hpp"

namespace foxhound {

struct PerftCount {
  PerftTotals totals;
  PerftResult result;
};

// With a checkpoint file, it saves its progress there and resumes from it.
PerftCount count_position(const PerftSettings& settings, const PackedState& root, int depth,
                          bool divide, const std::optional<std::string>& checkpoint_path);

struct LastMovesCount {
  PerftTotals totals;
  chess::LastMoves moves;
};

LastMovesCount count_last_moves(const PerftSettings& settings, const PackedState& root, int depth);

// Where another engine's moves differ from the legal ones.
struct PerftDifference {
  std::string position;
  std::vector<std::string> line;  // From the root to that position.
  std::vector<std::string> missing;
  std::vector<std::string> extra;
};

struct PerftComparison {
  PerftTotals totals;
  std::optional<PerftDifference> difference;
};

PerftComparison check_perft_against(const PerftSettings& settings, const std::string& program,
                                    const PackedState& root, int depth);

struct PerftSuite {
  std::string path;
  std::optional<int> max_depth;
  LeafCount max_leaves = kTooManyLeaves;
  // An engine to compare at each count, or at `max_depth` where a position has none.
  std::optional<std::string> against;
};

struct PerftSuiteReport {
  struct Difference {
    int64_t line;
    int depth;
    PerftDifference found;
  };

  PerftTotals totals;
  uint64_t passed = 0;
  uint64_t failed = 0;
  uint64_t skipped = 0;
  uint64_t bad_lines = 0;
  std::vector<Difference> differences;  // The first of each position.
};

// Names each failure on standard error.
PerftSuiteReport check_perft_suite(const PerftSettings& settings, const PerftSuite& suite);

}  // namespace foxhound
