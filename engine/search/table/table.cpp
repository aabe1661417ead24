// The transposition table, or TT.
#include "engine/search/table/table.hpp"

#include <algorithm>
#include <cstring>

namespace foxhound {

Table::Table(size_t bytes)
    : memory_(bytes),
      view_{static_cast<TableBucket*>(memory_.data()),
            static_cast<uint32_t>(bytes / sizeof(TableBucket))} {
  clear();
}

void Table::clear() {
  std::memset(view_.buckets, 0, view_.bytes());
  generation_ = 0;
}

void Table::reset(uint32_t bucket_count) {
  const size_t bytes = bucket_count * sizeof(TableBucket);
  if (bytes > memory_.size()) memory_ = LargeMemory(bytes);
  view_ = {static_cast<TableBucket*>(memory_.data()), bucket_count};
  clear();
}

void Table::assign(const TableBucket* buckets, uint32_t bucket_count) {
  reset(bucket_count);
  std::copy_n(buckets, bucket_count, view_.buckets);
}

int Table::permille_full() const {
  const uint32_t sampled = std::min(view_.bucket_count, 250U);
  uint32_t used = 0;
  for (uint32_t i = 0; i < sampled; ++i) {
    for (const uint64_t word : snapshot(view_.buckets[i]).words) {
      if (word != 0 && TableEntry(word).generation() == generation_) ++used;
    }
  }
  return static_cast<int>(used * 1000 / (sampled * TableBucket::kSlots));
}

}  // namespace foxhound
