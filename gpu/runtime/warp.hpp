// A warp, as intrinsics on the device and as loops over 32 lanes on the host.
//
// Warp code keeps its control flow uniform: all lanes enter every function here, and all hold the
// result unless it is a PerLane. Per-lane work goes in a lambda that takes the lane's number.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "engine/core/bits.hpp"
#include "engine/core/lanes.hpp"

namespace foxhound::gpu {

inline constexpr int kLanes = 32;
inline constexpr uint32_t kAllLanes = ~0U;

#ifdef __CUDA_ARCH__

// A lane may touch only its own element.
template <class T>
struct PerLane {
  T value;
  FH_HD T& operator[](int /*lane*/) { return value; }
  FH_HD const T& operator[](int /*lane*/) const { return value; }
};

struct Warp {
  static constexpr bool kIsWarp = true;

  // Orders the lanes' memory accesses before it against those after it.
  FH_HD static void sync() { __syncwarp(); }

  // Lets other warps run while this one waits for them.
  FH_HD static void pause(unsigned nanoseconds) { __nanosleep(nanoseconds); }

  template <class Body>
  FH_HD static void each(Body body) {
    body(lane());
  }

  template <class Test>
  FH_HD static uint32_t ballot(Test test) {
    return __ballot_sync(kAllLanes, test(lane()));
  }

  template <class T>
  FH_HD static T from_lane(int source, const PerLane<T>& values) {
    return agreed(__shfl_sync(kAllLanes, values.value, source));
  }

  // Each value moves `by` lanes up, and round the end.
  template <class T>
  FH_HD static PerLane<T> rotated(const PerLane<T>& values, int by) {
    return {__shfl_sync(kAllLanes, values.value, lane() - by)};
  }

  // Compute capability 7.5 has no instruction for these. Unrolled, they make the search spill.
#if __CUDA_ARCH__ >= 800
#define FH_ACROSS_LANES(intrinsic, combined) return intrinsic(kAllLanes, total)
#else
#define FH_ACROSS_LANES(intrinsic, combined)                     \
  FH_NO_UNROLL                                                   \
  for (int distance = kLanes / 2; distance > 0; distance /= 2) { \
    const T next = __shfl_xor_sync(kAllLanes, total, distance);  \
    total = combined;                                            \
  }                                                              \
  return agreed(total)
#endif
#define FH_REDUCTION(name, intrinsic, combined)              \
  template <class T>                                         \
  FH_HD static T name##_own(T total) {                       \
    FH_ACROSS_LANES(intrinsic, combined);                    \
  }                                                          \
  template <class Value>                                     \
  FH_HD static uint32_t name(Value value) {                  \
    return name##_own(static_cast<uint32_t>(value(lane()))); \
  }
  FH_REDUCTION(reduce_or, __reduce_or_sync, total | next)
  FH_REDUCTION(reduce_xor, __reduce_xor_sync, total ^ next)
  FH_REDUCTION(reduce_add, __reduce_add_sync, total + next)
  FH_REDUCTION(reduce_min, __reduce_min_sync, lesser(total, next))
  FH_REDUCTION(reduce_max, __reduce_max_sync, greater(total, next))
#undef FH_ACROSS_LANES
#undef FH_REDUCTION

  // The rest is the lane policy that engine/core/lanes.hpp describes.

  template <class Write>
  FH_HD static void once(Write write) {
    sync();
    if (lane() == 0) write();
    sync();
  }

  template <class Body>
  FH_HD static void for_each(int count, Body body) {
    sync();
    FH_NO_UNROLL
    for (int base = 0; base < count; base += kLanes) {
      if (base + lane() < count) body(base + lane());
    }
    sync();
  }

  template <class Value>
  FH_HD static uint32_t max_of(int count, Value value) {
    uint32_t most = 0;
    FH_NO_UNROLL
    for (int base = 0; base < count; base += kLanes) {
      if (base + lane() < count) most = greater(most, value(base + lane()));
    }
    return reduce_max_own(most);
  }

  // Or zero.
  FH_HD static uint32_t greatest_below(const uint32_t* keys, int count, uint32_t ceiling) {
    return max_of(count, [&](int i) { return keys[i] < ceiling ? keys[i] : 0; });
  }

  template <class Value>
  FH_HD static int sum_of(int count, Value value) {
    return reduce_add_own(lane() < count ? value(lane()) : 0);
  }

  template <class Test>
  FH_HD static bool any_of(int count, Test test) {
    FH_NO_UNROLL
    for (int base = 0; base < count; base += kLanes) {
      if (__any_sync(kAllLanes, base + lane() < count && test(base + lane()))) return true;
    }
    return false;
  }

  template <class Column, class Next>
  FH_HD static void update_each(int count, int16_t* row, Column column, Next next) {
    const int at = lane() < count ? column(lane()) : -1;
    const int16_t value = next(at, row[greater(at, 0)]);
    sync();
    if (at >= 0) row[at] = value;
    sync();
  }

  FH_HD static void zero(void* start, size_t bytes) {
    for_each(static_cast<int>(bytes / sizeof(uint4)),
             [&](int i) { static_cast<uint4*>(start)[i] = uint4{}; });
  }

  // Whole-struct moves between memory and registers, 16 bytes at a time.
  template <class T>
  FH_HD static T read(const T& source) {
    uint4 chunks[sizeof(T) / 16];
    for (size_t i = 0; i < sizeof(T) / 16; ++i)
      chunks[i] = reinterpret_cast<const uint4*>(&source)[i];
    T value;
    memcpy(&value, chunks, sizeof(T));
    return value;
  }

  template <class T>
  FH_HD static void write(T& target, const T& value) {
    uint4 chunks[sizeof(T) / 16];
    memcpy(chunks, &value, sizeof(T));
    once([&] {
      for (size_t i = 0; i < sizeof(T) / 16; ++i) reinterpret_cast<uint4*>(&target)[i] = chunks[i];
    });
  }

 private:
  FH_HD static int lane() { return static_cast<int>(threadIdx.x % kLanes); }

  // For what a shuffle gave to every lane. Before 9.0, ptxas takes only a reduction or a vote as
  // proof that lanes agree; without proof, it checks for divergence at every later warp function.
  template <class T>
  FH_HD static T agreed(T value) {
#if __CUDA_ARCH__ >= 900
    return value;
#else
    static_assert(std::is_integral_v<T>);
    if constexpr (sizeof(T) == sizeof(uint64_t)) {
      return static_cast<T>(agreed(static_cast<uint32_t>(value)) |
                            uint64_t{agreed(static_cast<uint32_t>(value >> 32))} << 32);
    } else {
#if __CUDA_ARCH__ >= 800
      return static_cast<T>(__reduce_or_sync(kAllLanes, static_cast<uint32_t>(value)));
#else
      return static_cast<T>(__ballot_sync(kAllLanes, static_cast<uint32_t>(value) >> lane() & 1));
#endif
    }
#endif
  }
};

#else

template <class T>
struct PerLane {
  T values[kLanes];
  FH_HD T& operator[](int lane) { return values[lane]; }
  FH_HD const T& operator[](int lane) const { return values[lane]; }
};

// Whoever steps warps on the host sets this to step the one that a waiting warp waits for.
inline thread_local void (*host_pause_hook)() = nullptr;

struct Warp : OneLane {
  static constexpr bool kIsWarp = true;

  FH_HD static void sync() { asm volatile("" ::: "memory"); }
  FH_HD static void pause(unsigned /*nanoseconds*/) {
    if (host_pause_hook != nullptr) host_pause_hook();
  }

  template <class Body>
  FH_HD static void each(Body body) {
    for_each(kLanes, body);
  }

  template <class Test>
  FH_HD static uint32_t ballot(Test test) {
    return reduce_or([&](int lane) { return test(lane) ? 1U << lane : 0U; });
  }

  template <class T>
  FH_HD static T from_lane(int source, const PerLane<T>& values) {
    return values[source];
  }

  template <class T>
  FH_HD static PerLane<T> rotated(const PerLane<T>& values, int by) {
    PerLane<T> moved;
    for (int lane = 0; lane < kLanes; ++lane) moved[lane] = values[(lane - by) & (kLanes - 1)];
    return moved;
  }

#define FH_REDUCTION(name, start, combined)                 \
  template <class Value>                                    \
  FH_HD static uint32_t name(Value value) {                 \
    uint32_t total = start;                                 \
    for (int lane = 0; lane < kLanes; ++lane) {             \
      const auto next = static_cast<uint32_t>(value(lane)); \
      total = combined;                                     \
    }                                                       \
    return total;                                           \
  }
  FH_REDUCTION(reduce_or, 0, total | next)
  FH_REDUCTION(reduce_xor, 0, total ^ next)
  FH_REDUCTION(reduce_add, 0, total + next)
  FH_REDUCTION(reduce_min, ~0U, lesser(total, next))
  FH_REDUCTION(reduce_max, 0, greater(total, next))
#undef FH_REDUCTION

  template <class T>
  FH_HD static T read(const T& source) {
    return source;
  }

  template <class T>
  FH_HD static void write(T& target, const T& value) {
    target = value;
  }
};

#endif

template <class Value>
FH_HD auto per_lane(Value value) {
  PerLane<decltype(value(0))> values;
  Warp::each([&](int lane) { values[lane] = value(lane); });
  return values;
}

template <class Value>
FH_HD uint64_t reduce_or_64(Value value) {
  const PerLane<uint64_t> values = per_lane([&](int lane) -> uint64_t { return value(lane); });
  return Warp::reduce_or([&](int lane) { return values[lane]; }) |
         uint64_t{Warp::reduce_or([&](int lane) { return values[lane] >> 32; })} << 32;
}

FH_HD uint64_t reduce_xor_64(const PerLane<uint64_t>& values) {
  return Warp::reduce_xor([&](int lane) { return values[lane]; }) |
         uint64_t{Warp::reduce_xor([&](int lane) { return values[lane] >> 32; })} << 32;
}

// Lane 0 alone runs `action`, such as an atomic, and all lanes get its result.
template <class Action>
FH_HD auto by_one_lane(Action action) {
  return Warp::from_lane(
      0, per_lane([&](int lane) { return lane == 0 ? action() : decltype(action()){}; }));
}

#ifdef __CUDACC__
// Taken from one lane, to show the compiler that all lanes agree on it and on all that follows.
__device__ __forceinline__ uint32_t this_warp_in_block() {
  return Warp::from_lane(0, per_lane([](int /*lane*/) { return threadIdx.x / kLanes; }));
}
#endif

// For a pointer whose origin the compiler has lost. One load that might be from a lane's own
// memory makes it treat every later branch as divergent, which doubles the search's code.
template <class T>
FH_HD T* in_device_memory(T* pointer) {
#ifdef __CUDA_ARCH__
  __builtin_assume(__isGlobal(pointer));
#endif
  return pointer;
}

// The same value. What is worked out from it stays here, and holds no register through the search.
// From 9.0 on the compiler does better alone, but for pointers.
FH_HD int unhoisted(int value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
  pin_on_device(value);
#endif
  return value;
}

template <class T>
FH_HD T* unhoisted(T* pointer) {
  pin_on_device(pointer);
  return in_device_memory(pointer);
}

FH_HD constexpr bool has_lane(uint32_t lanes, int lane) { return (lanes >> lane & 1) != 0; }

// How many of `lanes` come before `lane`.
FH_HD int rank_among(uint32_t lanes, int lane) { return count_bits(lanes & ((1U << lane) - 1)); }

FH_HD int take_first_lane(uint32_t& lanes) {
  const int lane = lowest_bit(lanes);
  lanes &= lanes - 1;
  return lane;
}

// The device finds this one sooner.
FH_HD int take_last_lane(uint32_t& lanes) {
  const int lane = highest_bit(lanes);
  lanes ^= 1U << lane;
  return lane;
}

}  // namespace foxhound::gpu
