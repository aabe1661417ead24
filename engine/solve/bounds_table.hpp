// What a solver has proved about positions' values.
#pragma once

#include <bit>
#include <cstring>

#include "engine/core/platform.hpp"

namespace foxhound {

// Two slots a bucket: one keeps the position with the most empty cells, and one the latest. An
// `Entry` is all zeros when unused, and has `same_position(entry)` and `empties`.
template <class Entry>
class BoundsTable {
 public:
  explicit BoundsTable(size_t bytes)
      : memory_(std::bit_floor(bytes)),
        shift_(64 - std::countr_zero(memory_.size() / sizeof(Bucket))) {
    std::memset(memory_.data(), 0, memory_.size());
  }

  // The top bits of a hash choose its bucket.
  void prefetch(uint64_t hash) const { __builtin_prefetch(&bucket(hash)); }

  // Null if it holds nothing on the position of `wanted`.
  const Entry* find(uint64_t hash, const Entry& wanted) const {
    const Bucket& slots = bucket(hash);
    if (slots.largest.same_position(wanted)) return &slots.largest;
    return slots.latest.same_position(wanted) ? &slots.latest : nullptr;
  }

  void store(uint64_t hash, const Entry& entry) {
    Bucket& slots = bucket(hash);
    if (slots.largest.same_position(entry)) {
      slots.largest = entry;
    } else if (entry.empties >= slots.largest.empties) {
      slots = {entry, slots.largest};
    } else {
      slots.latest = entry;
    }
  }

 private:
  struct Bucket {
    Entry largest;
    Entry latest;
  };
  static_assert(std::has_single_bit(sizeof(Bucket)));

  Bucket& bucket(uint64_t hash) const {
    return static_cast<Bucket*>(memory_.data())[hash >> shift_];
  }

  LargeMemory memory_;
  int shift_;
};

}  // namespace foxhound
