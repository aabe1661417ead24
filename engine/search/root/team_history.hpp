#pragma once

#include <algorithm>
#include <vector>

#include "engine/core/huge_pages.hpp"
#include "engine/search/node/history.hpp"

namespace foxhound {

// The histories of a group of threads. They share the large tables, which then learn sooner. Each
// has the small ones to itself, as all would write the same few cache lines.
class TeamHistory {
 public:
  static constexpr uint32_t kThreads = 8;

  History of(uint32_t thread) {
    const uint32_t gap = thread * History::kOwnCounters;
    return {counters_.data() + kLargestGap - gap, History::kFullContinuation, gap};
  }

  void clear() { std::ranges::fill(counters_, 0); }

 private:
  using Counters = std::vector<int16_t, HugePageAllocator<int16_t>>;

  static constexpr uint32_t kLargestGap = (kThreads - 1) * History::kOwnCounters;

  Counters counters_ = Counters(kLargestGap + History::counters_for(History::kFullContinuation));
};

}  // namespace foxhound
