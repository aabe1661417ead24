// The device that the perft command counts on, and its totals.
#pragma once

#include <memory>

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
cluster::Opened<PerftCounter> open_perft_counter(const PerftSettings& settings);

// Shows a long count's share done and time left. `settings` must outlive it.
PerftWatch progress_watch(const PerftSettings& settings);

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
  const PerftSettings& settings_;
  std::unique_ptr<PerftCounter> counter_;
  PerftTotals totals_;
};

// `text` may be `startpos`. Warnings begin with `place`. Throws InputError.
PackedState parse_perft_position(const Rules& rules, std::string_view text,
                                 const std::string& place = "");

inline MoveStyle style_for(const Rules& rules, const PackedState& root) {
  return {.chess960 = rules.needs_chess960_style(root)};
}

}  // namespace foxhound
