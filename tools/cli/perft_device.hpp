#pragma once

#include <memory>

#include "engine/perft/perft.hpp"
#include "tools/cli/arguments.hpp"
#include "tools/cli/summary.hpp"
#include "tools/cluster/worker.hpp"
#include "tools/play/games/run_timer.hpp"

namespace foxhound::cli {

// Shows a long count's share done and time left, on a terminal.
class PerftProgress {
 public:
  PerftWatch watch() {
    return {.on_progress = [this](double share) { show(share); }};
  }

 private:
  void show(double share);

  ProgressLine line_;
  RunTimer timer_;
  std::optional<double> first_share_;  // A resumed count does not start at zero.
};

// In this process, with the flags' game, device and table. Says on standard error what it uses.
cluster::Opened<PerftCounter> open_chosen_counter(const Arguments& arguments);

// Counts as the flags ask, and keeps the totals.
class PerftDevice {
 public:
  // Throws InputError.
  explicit PerftDevice(const Arguments& arguments);

  const Rules& rules() const { return counter_->rules(); }
  LeafCount leaves() const { return leaves_; }

  PerftResult count(const PackedState& root, int depth, PerftOptions options = {});
  // Of a position that is counted already, so it adds nothing to the totals.
  std::vector<PerftBranch> divide_again(const PackedState& root, int depth);

  // Those that every JSON result has, without the braces.
  std::string json_members() const;

 private:
  std::unique_ptr<PerftCounter> counter_;
  size_t table_mib_;
  bool is_gpu_ = false;
  LeafCount leaves_ = 0;
  LeafCount resumed_leaves_ = 0;
  double seconds_ = 0;
};

// `text` may be `startpos`. Warnings begin with `place`. Throws InputError.
PackedState parse_perft_position(const Rules& rules, std::string_view text,
                                 const std::string& place = "");

inline MoveStyle style_for(const Rules& rules, const PackedState& root) {
  return {.chess960 = rules.needs_chess960_style(root)};
}

}  // namespace foxhound::cli
