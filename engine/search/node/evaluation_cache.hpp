#pragma once

#include <cstdint>
#include <vector>

#include "engine/core/score.hpp"

namespace foxhound {

// One CPU thread's recent static evaluations, for which a table entry has no room. A slot's place
// and its word together hold the whole key, so the cache changes no search.
class EvaluationCache {
 public:
  void prefetch(uint64_t key) const {
    __builtin_prefetch(&slots_[key & kLowBits]);
    asm volatile("");  // As in Table.
  }

  template <class Evaluate>
  Score get(uint64_t key, Evaluate evaluate) {
    uint64_t& slot = slots_[key & kLowBits];
    if ((slot ^ key) > kLowBits) slot = (key & ~kLowBits) | (points(evaluate()) & kLowBits);
    return Score(static_cast<int16_t>(slot));
  }

 private:
  static constexpr uint64_t kLowBits = 0xFFFF;

  std::vector<uint64_t> slots_ = std::vector<uint64_t>(kLowBits + 1);
};

}  // namespace foxhound
