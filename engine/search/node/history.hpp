// What a search has learned about moves and about its evaluation's errors.
#pragma once

#include "engine/core/move.hpp"

namespace foxhound {

// A view of one array of counters. The continuation and correction parts grow with a power of two,
// so that a short job can use a small array; their rows then overlap.
class History {
 public:
  static constexpr int kLimit = 16384;
  static constexpr int kNoSlot = 2 * kMoveSlots;  // Stands for a null move, or none.
  static constexpr uint32_t kFullContinuation = 1 << 21;
  // The threat and capture tables, which come first.
  static constexpr int kOwnCounters = kMoveSlots * (Pressure::kKinds + kPrizes);

  // A quiet move has a counter in each of these.
  enum Table { kThreat, kPawn, kOnePlyUp, kTwoPliesUp, kFourPliesUp, kTables };
  // The four structure keys, the last two moves, and the last alone.
  static constexpr int kCorrections = 6;

  // A move, as its counters are found.
  class Key {
   public:
    Key() = default;
    FH_HD Key(const MoveFacts& facts, Pressure pressure)
        : counter_(facts.noisy ? noisy_counter(facts)
                               : facts.slot * Pressure::kKinds + pressure.kind) {}

    FH_HD bool is_quiet() const { return !is_noisy_counter(counter_); }

    // A noisy move has a counter in the first table alone.
    FH_HD int column(int table) const { return counter_ >> (table == kThreat ? 0 : 2); }

   private:
    static_assert(Pressure::kKinds == 4);

    int32_t counter_;
  };

  // Where each table's counters for one node start.
  struct Rows {
    uint32_t starts[kTables];
  };

  FH_HD static constexpr size_t counters_for(uint32_t continuation_size) {
    return kOwnCounters + kCorrections * correction_size(continuation_size) + continuation_size +
           kMoveSlots;
  }

  History() = default;
  // A `gap` after its own counters lets it share the rest with other threads.
  FH_HD History(int16_t* counters, uint32_t continuation_size, uint32_t gap = 0)
      : counters_(counters), size_(continuation_size), correction_start_(kOwnCounters + gap) {}

  FH_HD int16_t* counters() const { return counters_; }
  FH_HD size_t bytes() const { return counters_for(size_) * sizeof(int16_t); }

  FH_HD static int noisy_counter(const MoveFacts& facts) {
    return kNoisyStart + facts.prize * kMoveSlots + facts.slot;
  }

  FH_HD static bool is_noisy_counter(int column) { return column >= kNoisyStart; }

  // What later moves know this one by.
  FH_HD static int slot_of(const MoveFacts& facts) {
    return facts.slot + (facts.noisy ? kMoveSlots : 0);
  }

  // `earlier_slot(n)` is that of the move n plies up.
  template <class EarlierSlot>
  FH_HD uint32_t row_start(int table, uint64_t structure_keys, EarlierSlot earlier_slot) const {
    if (table == kThreat) return 0;
    const uint32_t row = table == kPawn ? kNoSlot + 1 + structure_keys % kPawnRows
                                        : earlier_slot(1 << (table - kOnePlyUp));
    return correction_start_ + kCorrections * correction_size(size_) +
           (row * kRowStep & (size_ - 1));
  }

  FH_HD int16_t& correction(int part, Side side, uint32_t key) const {
    const uint32_t size = correction_size(size_);
    return counters_[correction_start_ + part * size + ((2 * key + index(side)) & (size - 1))];
  }

  // Moves a counter towards ±kLimit, more slowly the nearer it is.
  FH_HD static int16_t nudged(int counter, int bonus) {
    return static_cast<int16_t>(counter + bonus - counter * magnitude(bonus) / kLimit);
  }

 private:
  static constexpr uint32_t kPawnRows = 512;
  // An odd number of whole cache lines, so that rows which overlap seldom coincide.
  static constexpr uint32_t kRowStep = kMoveSlots + 32;
  static constexpr int kNoisyStart = kMoveSlots * Pressure::kKinds;

  FH_HD static constexpr uint32_t correction_size(uint32_t continuation_size) {
    return greater(continuation_size / 64, 1024U);
  }

  int16_t* counters_;
  uint32_t size_;
  uint32_t correction_start_;
};

}  // namespace foxhound
