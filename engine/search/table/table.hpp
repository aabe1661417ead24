// The CPU's transposition table. Any thread may probe and store without a lock.
#pragma once

#include "engine/core/platform.hpp"
#include "engine/search/table/replacement.hpp"

namespace foxhound {

class Table {
 public:
  // Throws std::bad_alloc.
  explicit Table(size_t bytes);

  void clear();
  // Empties it and uses only this many buckets, growing if need be.
  void reset(uint32_t bucket_count);
  // The same, but it then holds these.
  void assign(const TableBucket* buckets, uint32_t bucket_count);
  void set_generation(uint32_t count) { generation_ = count % TableEntry::kGenerations; }
  void next_generation() { set_generation(generation_ + 1); }
  int permille_full() const;

  void prefetch(uint64_t key) const { prefetch_on_host(&view_.bucket(key)); }

  TableEntry probe(uint64_t key) const { return find_entry(snapshot(view_.bucket(key)), key); }

  // A race can lose an entry, which costs only its search.
  void store(uint64_t key, TableEntry entry) {
    TableBucket& bucket = view_.bucket(key);
    const Placement place =
        place_entry(snapshot(bucket), entry.with_generation(generation_), false);
    if (place.slot < 0) return;
    __atomic_store_n(&bucket.words[place.slot], place.entry.word(), __ATOMIC_RELAXED);
  }

 private:
  static TableBucket snapshot(const TableBucket& bucket) {
    // As a loop, this would go through the stack.
    const auto word = [&](int i) { return __atomic_load_n(&bucket.words[i], __ATOMIC_RELAXED); };
    static_assert(TableBucket::kSlots == 4);
    return {{word(0), word(1), word(2), word(3)}};
  }

  LargeMemory memory_;
  TableView view_;
  uint32_t generation_ = 0;
};

}  // namespace foxhound
