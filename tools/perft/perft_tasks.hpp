// What the perft command can do, and the device that it counts on. Faults are InputErrors.
#pragma once

#include <memory>

#include "engine/perft/chess/last_moves.hpp"
#include "engine/perft/perft.hpp"
#include "protocol/service/devices/device_choice.hpp"
#include "tools/cluster/worker.hpp"

namespace foxhound {

namespace cluster {
class Leader;
}

struct PerftSettings {
  const Rules& rules;
  DeviceRequest device;
  size_t table_mib;
  cluster::Leader* leader = nullptr;  // If set, its ranks count.
  std::function<void(const std::string&)> show_progress = [](const std::string&) {};
};

struct PerftTotals {
  bool is_gpu = false;
  LeafCount leaves = 0;
  LeafCount resumed_leaves = 0;  // Those of them that an earlier run counted.
  double seconds = 0;
};

// In this process. Says on standard error what it uses.
cluster::Opened<PerftCounter> open_perft_counter(const PerftSettings& settings,
                                                 bool is_large = true);

// Shows a long count's share done and time left. `settings` must outlive it.
PerftWatch progress_watch(const PerftSettings& settings);

// Under `auto`, the CPU counts until the work is large enough to pay for opening a GPU.
class PerftDevice {
 public:
  // Throws InputError.
  explicit PerftDevice(const PerftSettings& settings);

  const Rules& rules() const { return settings_.rules; }
  const PerftTotals& totals() const { return totals_; }

  PerftResult count(const PackedState& root, int depth, PerftOptions options = {});
  // Of a position that is counted already, so it adds nothing to the totals.
  std::vector<PerftBranch> divide_again(const PackedState& root, int depth);

 private:
  void open(bool is_large);
  void prepare_for(const PackedState& root, int depth);

  const PerftSettings& settings_;
  bool is_settled_ = true;
  double cpu_seconds_ = 0;  // Expected, of the counts so far that a GPU would have sped up.
  std::unique_ptr<PerftCounter> counter_;
  PerftTotals totals_;
};

// `text` may be `startpos`. Warnings begin with `place`. Throws InputError.
PackedState parse_perft_position(const Rules& rules, std::string_view text,
                                 const std::string& place = "");

inline MoveStyle style_for(const Rules& rules, const PackedState& root) {
  return {.chess960 = rules.needs_chess960_style(root)};
}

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
