// The loops that search code may spread over a warp. This is the one-thread version.
#pragma once

#include <cstdint>
#include <cstring>

#include "engine/core/portable.hpp"

namespace foxhound {

struct OneLane {
  // Whether code should keep its own copy of data that it often changes, and write it by once().
  static constexpr bool kIsWarp = false;
  static constexpr int kMostUpdates = 32;
  static constexpr int kVector = 16;  // Words in the widest vector.

  // Every write to memory that is not spread over lanes goes through here.
  template <class Write>
  FH_HD static void once(Write write) {
    write();
  }

  template <class Body>
  FH_HD static void for_each(int count, Body body) {
    for (int i = 0; i < count; ++i) body(i);
  }

  template <class Value>
  FH_HD static uint32_t max_of(int count, Value value) {
    uint32_t most = 0;
    for (int i = 0; i < count; ++i) most = greater(most, value(i));
    return most;
  }

  // Or zero.
  FH_HD static uint32_t greatest_below(const uint32_t* keys, int count, uint32_t ceiling) {
    return max_of(count, [&](int i) { return keys[i] < ceiling ? keys[i] : 0; });
  }

  template <class Body>
  FH_HD static void for_each_in_vector(Body body) {
    FH_ONE_VECTOR
    for (int i = 0; i < kVector; ++i) body(i);
  }

  // Of at most kMostUpdates values.
  template <class Value>
  FH_HD static int sum_of(int count, Value value) {
    int sum = 0;
    FH_UNROLL_ON_HOST
    for (int i = 0; i < count; ++i) sum += value(i);
    return sum;
  }

  template <class Test>
  FH_HD static bool any_of(int count, Test test) {
    for (int i = 0; i < count; ++i) {
      if (test(i)) return true;
    }
    return false;
  }

  // Sets `row[at]` to `next(at, old value)` for each `at = column(i)` that is not negative. All
  // are read before any is written, so one that is named twice changes once. At most kMostUpdates.
  template <class Column, class Next>
  FH_HD static void update_each(int count, int16_t* row, Column column, Next next) {
    int columns[kMostUpdates];
    int16_t values[kMostUpdates];
    int used = 0;
    for (int i = 0; i < count; ++i) {
      columns[used] = column(i);
      if (columns[used] < 0) continue;
      values[used] = next(columns[used], read_counter(row[columns[used]]));
      ++used;
    }
    for (int i = 0; i < used; ++i) write_counter(row[columns[i]], values[i]);
  }

  // Both are multiples of 16.
  FH_HD static void zero(void* start, size_t bytes) { memset(start, 0, bytes); }
};

}  // namespace foxhound
