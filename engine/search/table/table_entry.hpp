// A transposition table's entry and bucket, the same on both devices.
#pragma once

#include <cstdint>

#include "engine/core/bits.hpp"
#include "engine/core/move.hpp"
#include "engine/core/score.hpp"

namespace foxhound {

// One word, so that no race can tear it. The key's top bits choose the bucket; its low bits are
// kept here as a check.
class TableEntry {
 public:
  static constexpr int kCheckBits = 18;
  static constexpr uint32_t kCheckMask = (1U << kCheckBits) - 1;
  static constexpr uint32_t kGenerations = 16;

  TableEntry() = default;
  FH_HD constexpr explicit TableEntry(uint64_t word) : word_(word) {}

  // `score` counts a win's distance from the entry's own position. `depth` is not negative.
  FH_HD constexpr TableEntry(uint64_t key, Move move, Score score, Depth depth, Bound bound,
                             bool was_pv)
      : word_(uint64_t{code(move) | (was_pv ? 1U << 15 : 0) |
                       static_cast<uint32_t>(points(score)) << 16}
                  << 32 |
              ((static_cast<uint32_t>(key) & kCheckMask) | static_cast<uint32_t>(bound) << 18 |
               static_cast<uint32_t>(plies(depth)) << 25)) {}

  FH_HD constexpr uint64_t word() const { return word_; }
  FH_HD constexpr bool exists() const { return bound() != Bound::kNone; }
  FH_HD constexpr bool is_for(uint64_t key) const {
    return ((low() ^ static_cast<uint32_t>(key)) & kCheckMask) == 0;
  }

  FH_HD constexpr Bound bound() const { return Bound(low() >> 18 & 3); }
  FH_HD constexpr uint32_t generation() const { return low() >> 20 & 15; }
  FH_HD constexpr bool is_imported() const { return (low() >> 24 & 1) != 0; }
  FH_HD constexpr Depth depth() const { return Depth(low() >> 25); }
  FH_HD constexpr Move move() const { return Move(high() & 0x7FFF); }
  FH_HD constexpr bool was_pv() const { return (high() >> 15 & 1) != 0; }
  FH_HD constexpr Score score() const { return Score(static_cast<int32_t>(high()) >> 16); }

  FH_HD constexpr TableEntry with_generation(uint32_t generation) const {
    return TableEntry((word_ & ~(uint64_t{15} << 20)) | generation << 20);
  }

  FH_HD constexpr TableEntry with_move(Move move) const {
    return TableEntry((word_ & ~(uint64_t{0x7FFF} << 32)) | uint64_t{code(move)} << 32);
  }

  // Marks it as the other device's work.
  FH_HD constexpr TableEntry imported() const { return TableEntry(word_ | 1U << 24); }

 private:
  FH_HD constexpr uint32_t low() const { return static_cast<uint32_t>(word_); }
  FH_HD constexpr uint32_t high() const { return static_cast<uint32_t>(word_ >> 32); }

  uint64_t word_;
};

inline constexpr TableEntry kNoEntry{0};

struct alignas(32) TableBucket {
  static constexpr int kSlots = 4;
  uint64_t words[kSlots];
};

struct KeyedEntry {
  uint64_t key;
  TableEntry entry;
};

// Another device's table, as this one's search writes to it.
class EntrySink {
 public:
  virtual ~EntrySink() = default;

  // Any search thread may send. Entries are hints, so a full channel drops them.
  virtual void send_entry(KeyedEntry entry) = 0;
};

}  // namespace foxhound
