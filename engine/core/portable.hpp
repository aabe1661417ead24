// Markers for code that both the C++ compiler and nvcc read.
#pragma once

#include <cstddef>

#ifdef __CUDACC__
#define FH_HD __host__ __device__ __forceinline__
// Rare and large: kept out of the hot loop's registers and instruction cache.
#define FH_COLD __host__ __device__ __noinline__
#define FH_NO_UNROLL _Pragma("unroll 1")
#define FH_UNROLL _Pragma("unroll")
#define FH_UNROLL_TWICE _Pragma("unroll 2")
#define FH_UNROLL_ON_HOST
#define FH_INDEPENDENT_STEPS
#define FH_ONE_VECTOR
#else
#define FH_HD inline
#define FH_COLD inline
#define FH_NO_UNROLL
#define FH_UNROLL
#define FH_UNROLL_TWICE
#define FH_UNROLL_ON_HOST _Pragma("GCC unroll 16")
// For a host loop to vectorise, whose arrays the compiler could not tell apart.
#define FH_INDEPENDENT_STEPS _Pragma("GCC ivdep") _Pragma("GCC unroll 4")
// The same for a short loop, which GCC would otherwise unroll before it could vectorise it.
#define FH_ONE_VECTOR _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

// Defines `name()`, a compile-time table that has one copy on the host and one on the device.
#if defined(__CUDA_ARCH__)
#define FH_TABLE(Type, name, value)                      \
  static __device__ const Type name##_on_device = value; \
  static FH_HD const Type& name() { return name##_on_device; }
#elif defined(__CUDACC__)
#define FH_TABLE(Type, name, value)                      \
  static __device__ const Type name##_on_device = value; \
  inline constexpr Type name##_on_host = value;          \
  static FH_HD const Type& name() { return name##_on_host; }
#else
#define FH_TABLE(Type, name, value)             \
  inline constexpr Type name##_on_host = value; \
  inline const Type& name() { return name##_on_host; }
#endif

namespace foxhound {

// Keeps a rare branch's code out of the hot path.
FH_HD constexpr bool rarely(bool condition) {
  return __builtin_expect(static_cast<long>(condition), 0) != 0;
}

// A GPU hides the wait for memory behind its other warps.
FH_HD void prefetch_on_host([[maybe_unused]] const void* address) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(address);
  asm volatile("");  // Or GCC drops calls to functions that do nothing else.
#endif
}

// For a counter that other threads change too, where a race only loses a change.
FH_HD int16_t read_counter(const int16_t& counter) {
#ifdef __CUDA_ARCH__
  return counter;
#else
  return __atomic_load_n(&counter, __ATOMIC_RELAXED);
#endif
}

FH_HD void write_counter(int16_t& counter, int16_t value) {
#ifdef __CUDA_ARCH__
  counter = value;
#else
  __atomic_store_n(&counter, value, __ATOMIC_RELAXED);
#endif
}

// Changes nothing, but keeps the compiler from working out what follows from these values ahead of
// a loop. A warp would pay for that at every node, needed or not.
template <class... T>
FH_HD void pin_on_device([[maybe_unused]] T&... values) {
#ifdef __CUDA_ARCH__
  const auto pin = [](auto& value) {
    if constexpr (sizeof value == 8) {
      asm volatile("" : "+l"(reinterpret_cast<unsigned long long&>(value)));
    } else {
      static_assert(sizeof value == 4);
      asm volatile("" : "+r"(reinterpret_cast<unsigned&>(value)));
    }
  };
  (pin(values), ...);
#endif
}

// These take values, as device code cannot bind a reference to a host constant.
template <class T>
FH_HD constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
FH_HD constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

template <class T>
FH_HD constexpr T clamped(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

FH_HD constexpr int magnitude(int value) { return value < 0 ? -value : value; }

}  // namespace foxhound
