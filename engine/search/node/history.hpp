// What a search has learned about moves and about its evaluation's errors.
#pragma once

#include "engine/core/move.hpp"

namespace foxhound {

// A view of one array of counters. The continuation part has any power-of-two size, so that a
// short job can use a small one; its rows then overlap.
class History {
 public:
  static constexpr int kLimit = 16384;
  static constexpr int kNoSlot = kMoveSlots;  // Stands for a null move, or none.
  static constexpr uint32_t kFullContinuation = 1 << 20;

  FH_HD static constexpr size_t counters_for(uint32_t continuation_size) {
    return kContinuationStart + continuation_size + kMoveSlots;
  }

  History() = default;
  FH_HD History(int16_t* counters, uint32_t continuation_size)
      : counters_(counters), mask_(continuation_size - 1) {}

  FH_HD int16_t* counters() const { return counters_; }
  FH_HD size_t bytes() const { return counters_for(mask_ + 1) * sizeof(int16_t); }

  // A move's own counter.
  FH_HD static int noisy_counter(MoveFacts facts) {
    return kNoisyStart + facts.prize * kMoveSlots + facts.slot;
  }
  FH_HD static int quiet_counter(MoveFacts facts, Pressure pressure) {
    return facts.slot * Pressure::kKinds + pressure.kind;
  }
  FH_HD static bool is_quiet(int counter) { return counter < kNoisyStart; }
  FH_HD static int slot_of_quiet(uint32_t counter) {
    return static_cast<int>(counter / Pressure::kKinds);
  }
  FH_HD int16_t& own(int counter) const { return counters_[counter]; }

  // The counters, by slot, of quiet moves that follow an earlier move.
  FH_HD int16_t* following(int earlier_slot) const {
    return counters_ + kContinuationStart +
           (static_cast<uint32_t>(earlier_slot) * (kMoveSlots + 1) & mask_);
  }

  FH_HD int16_t& correction(Side side, uint32_t structure_keys, int part) const {
    return counters_[kCorrectionStart + part * 2048 + (structure_keys >> 10 * part & 1023) * 2 +
                     index(side)];
  }

  // Moves a counter towards ±kLimit, more slowly the nearer it is.
  FH_HD static int16_t nudged(int counter, int bonus) {
    return static_cast<int16_t>(counter + bonus - counter * magnitude(bonus) / kLimit);
  }

 private:
  static constexpr int kNoisyStart = kMoveSlots * Pressure::kKinds;
  static constexpr int kCorrectionStart = kNoisyStart + kMoveSlots * kPrizes;
  static constexpr int kContinuationStart = kCorrectionStart + 3 * 2048;

  int16_t* counters_;
  uint32_t mask_;
};

}  // namespace foxhound
