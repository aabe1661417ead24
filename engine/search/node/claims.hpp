#pragma once

#include <atomic>
#include <bit>
#include <vector>

#include "engine/search/node/abdada.hpp"

namespace foxhound {

// The moves that a team's threads are inside. A race only lets two of them search one move.
class Claims {
 public:
  explicit Claims(size_t threads) : slots_(std::bit_ceil(threads * kSlotsPerThread)) {}

  // False if another thread has it.
  bool take(Claim claim) {
    std::atomic<uint32_t>& slot = slot_of(claim);
    if (slot.load(std::memory_order_relaxed) == claim.tag()) return false;
    slot.store(claim.tag(), std::memory_order_relaxed);
    return true;
  }

  void release(Claim claim) { slot_of(claim).store(0, std::memory_order_relaxed); }

 private:
  static constexpr size_t kSlotsPerThread = 1024;

  std::atomic<uint32_t>& slot_of(Claim claim) { return slots_[claim.hash() & (slots_.size() - 1)]; }

  std::vector<std::atomic<uint32_t>> slots_;
};

}  // namespace foxhound
