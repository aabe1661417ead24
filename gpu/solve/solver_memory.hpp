// What a solver's lanes share.
#pragma once

#include "engine/solve/solver.hpp"
#include "gpu/runtime/atomics.hpp"

namespace foxhound::gpu {

// A range in the low 16 bits of a word, whose other bits tell whose range it is.
inline constexpr uint64_t kRangeBits = 0xFFFF;

FH_HD uint32_t packed_range(ValueRange range) {
  return static_cast<uint8_t>(range.lowest) | static_cast<uint8_t>(range.highest) << 8;
}

FH_HD ValueRange range_in(uint64_t word) {
  return {static_cast<int8_t>(word), static_cast<int8_t>(word >> 8)};
}

// `bound` came from a test of `target`.
FH_HD ValueRange narrowed_by(ValueRange range, int bound, int target) {
  (bound >= target ? range.lowest : range.highest) = clamped(bound, range.lowest, range.highest);
  return range;
}

FH_HD bool decides(ValueRange range, int target) {
  return range.lowest >= target || range.highest < target;
}

// One-word entries, so that no race can tear one. Each number of empty cells has its own part of
// the table, and so small subtrees never replace large ones.
struct SolverTable {
  static constexpr uint32_t kParts = 64;
  static constexpr uint32_t kCrowdCounters = 1 << 22;

  uint64_t* entries;
  uint32_t part_size;
  int32_t* crowds;  // How many lanes are inside each node, by its slot.

  FH_HD uint32_t slot_of(uint64_t hash, int empties) const {
    return empties % kParts * part_size + scale_hash(hash, part_size);
  }

  // Connect Four's keys have 49 bits, and two that differ only in the top one lie far apart.
  FH_HD static uint64_t entry_of(uint64_t second_hash, ValueRange range) {
    return second_hash << 16 | packed_range(range);
  }

  // The table's entry for the same position, or else `entry`.
  FH_HD uint64_t refreshed(uint32_t slot, uint64_t entry) const {
    const uint64_t found = load_fresh(entries[slot]);
    return (found ^ entry) > kRangeBits ? entry : found;
  }

  FH_HD int32_t& crowd(uint32_t slot) const {
    return crowds[(slot + slot / kCrowdCounters * 40503) % kCrowdCounters];
  }
};

struct SolverCounters {
  uint32_t roots_taken;  // Each lane that wants work takes the next open root, round and round.
  uint32_t unsolved;     // Roots whose range is not yet exact.
  uint64_t nodes;
};

}  // namespace foxhound::gpu
