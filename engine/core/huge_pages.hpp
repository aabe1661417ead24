// Memory for large tables that a search reads at random, where small pages would miss the TLB.
#pragma once

#include <cstddef>

namespace foxhound {

// Aligned to a cache line, and on huge pages if it is large and the system has them. Throws
// std::bad_alloc, also for a size that the system would grant but could not back.
void* allocate_on_huge_pages(size_t bytes);
void free_huge_pages(void* start);

template <class T>
struct HugePageAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming): the name that containers ask for.

  HugePageAllocator() = default;
  template <class Other>
  explicit HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(allocate_on_huge_pages(count * sizeof(T))); }
  void deallocate(T* start, size_t /*count*/) { free_huge_pages(start); }
  bool operator==(const HugePageAllocator&) const = default;
};

}  // namespace foxhound
