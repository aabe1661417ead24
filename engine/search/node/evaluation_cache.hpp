#pragma once

#include <cstdint>
#include <vector>

#include "engine/core/portable.hpp"
#include "engine/core/score.hpp"

namespace foxhound {

// One CPU thread's recent static evaluations, for which a table entry has no room. A slot's place
// and its word together hold 62 bits of the key, so the cache changes no search.
class EvaluationCache {
 public:
  void prefetch(uint64_t key) const { prefetch_on_host(&slots_[key % kSlots]); }

  template <class Evaluate>
  Score get(uint64_t key, Evaluate evaluate) {
    uint64_t& slot = slots_[key % kSlots];
    if ((slot ^ key) > kLowBits) slot = (key & ~kLowBits) | (points(evaluate()) & kLowBits);
    return Score(static_cast<int16_t>(slot));
  }

 private:
  static constexpr uint64_t kLowBits = 0xFFFF;
  static constexpr size_t kSlots = 1 << 14;  // More would crowd the net out of the CPU's cache.

  std::vector<uint64_t> slots_ = std::vector<uint64_t>(kSlots);
};

}  // namespace foxhound
