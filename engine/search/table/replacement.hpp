// Finding and placing an entry in a bucket, the same on both devices.
#pragma once

#include "engine/search/table/table_entry.hpp"

namespace foxhound {

FH_HD TableEntry find_entry(const TableBucket& bucket, uint64_t key) {
  TableEntry found = kNoEntry;
  for (int i = TableBucket::kSlots - 1; i >= 0; --i) {
    if (TableEntry(bucket.words[i]).is_for(key)) found = TableEntry(bucket.words[i]);
  }
  return found;
}

struct Placement {
  int slot;  // Negative if the bucket already holds something better.
  TableEntry entry;
};

// Where `entry` goes. With `keeps_deeper` a shallower entry never replaces a deeper one of the
// same position and generation, as a team's members rely on each other's results. Nor does one
// from the other device, which may have been long on its way.
FH_HD Placement place_entry(const TableBucket& bucket, TableEntry entry, bool keeps_deeper) {
  constexpr int kDepthPerGeneration = 4;
  constexpr int kFresherOutweighs = 3;
  // The least worth wins, with the slot in its low bits. The position's own entry is worth least.
  int least = 1 << 20;

  for (int i = 0; i < TableBucket::kSlots; ++i) {
    const TableEntry held(bucket.words[i]);
    const auto age =
        static_cast<int>((entry.generation() - held.generation()) % TableEntry::kGenerations);
    const int worth = held.exists() ? plies(held.depth()) - kDepthPerGeneration * age : -1000;

    least = lesser(least, (held.is_for(entry.word()) ? -2000 : worth) * TableBucket::kSlots + i);
  }
  const TableEntry old = find_entry(bucket, entry.word());
  const int slot = least & (TableBucket::kSlots - 1);
  if (old.generation() == entry.generation() && old.depth() > entry.depth()) {
    const bool is_protected = keeps_deeper || entry.is_imported();
    const bool is_close =
        entry.bound() == Bound::kExact || old.depth() <= entry.depth() + kFresherOutweighs;
    if (is_protected || !is_close) return {-1, entry};
  }
  return {slot, entry.move() == Move::kNone ? entry.with_move(old.move()) : entry};
}

// A table in either device's memory.
struct TableView {
  TableBucket* buckets;
  uint32_t bucket_count;

  FH_HD TableBucket& bucket(uint64_t key) const { return buckets[scale_hash(key, bucket_count)]; }
  FH_HD size_t bytes() const { return size_t{bucket_count} * sizeof(TableBucket); }
};

}  // namespace foxhound
