// Memory that warps share with each other or with the host. Each call is one lane's. All are
// relaxed; a fence gives the release or acquire where a flag guards other data.
#pragma once

#include <cstdint>
#include <type_traits>

#include "engine/core/portable.hpp"

namespace foxhound::gpu {

template <class T>
using Same = std::type_identity_t<T>;

struct alignas(16) WordPair {
  uint64_t first;
  uint64_t second;
};

#ifdef __CUDA_ARCH__

template <class T>
FH_HD auto* as_cuda_word(T& word) {
  return reinterpret_cast<std::conditional_t<sizeof(T) == 8, unsigned long long, T>*>(&word);
}

// These go past the multiprocessor's cache, which other multiprocessors' writes do not update.
template <class T>
FH_HD T load_fresh(const T& word) {
  return *static_cast<const volatile T*>(&word);
}

template <class T>
FH_HD void store_through(T& word, Same<T> value) {
  *static_cast<volatile T*>(&word) = value;
}

FH_HD WordPair load_fresh(const WordPair& pair) {
  WordPair value;
  asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];"
               : "=l"(value.first), "=l"(value.second)
               : "l"(&pair)
               : "memory");
  return value;
}

FH_HD void store_through(WordPair& pair, WordPair value) {
  asm volatile("st.volatile.global.v2.u64 [%0], {%1, %2};" ::"l"(&pair), "l"(value.first),
               "l"(value.second)
               : "memory");
}

// Each returns the old value.
template <class T>
FH_HD T exchange(T& word, Same<T> value) {
  return atomicExch(as_cuda_word(word), value);
}

template <class T>
FH_HD T compare_exchange(T& word, Same<T> expected, Same<T> value) {
  return atomicCAS(as_cuda_word(word), expected, value);
}

template <class T>
FH_HD T fetch_add(T& word, Same<T> value) {
  return atomicAdd(as_cuda_word(word), value);
}

FH_HD void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

FH_HD void fence_block() { __threadfence_block(); }
// These two also empty the multiprocessor's cache, so they belong outside hot loops.
FH_HD void fence_device() { __threadfence(); }
FH_HD void fence_system() { __threadfence_system(); }

#else

template <class T>
FH_HD T load_fresh(const T& word) {
  return __atomic_load_n(&word, __ATOMIC_ACQUIRE);
}

template <class T>
FH_HD void store_through(T& word, Same<T> value) {
  __atomic_store_n(&word, value, __ATOMIC_RELEASE);
}

FH_HD WordPair load_fresh(const WordPair& pair) {
  return {load_fresh(pair.first), load_fresh(pair.second)};
}

FH_HD void store_through(WordPair& pair, WordPair value) {
  store_through(pair.second, value.second);
  store_through(pair.first, value.first);
}

template <class T>
FH_HD T exchange(T& word, Same<T> value) {
  return __atomic_exchange_n(&word, value, __ATOMIC_ACQ_REL);
}

template <class T>
FH_HD T compare_exchange(T& word, Same<T> expected, Same<T> value) {
  __atomic_compare_exchange_n(&word, &expected, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  return expected;
}

template <class T>
FH_HD T fetch_add(T& word, Same<T> value) {
  return __atomic_fetch_add(&word, value, __ATOMIC_ACQ_REL);
}

FH_HD void prefetch(const void* address) { __builtin_prefetch(address); }

// The host's accesses above are already ordered.
FH_HD void fence_block() {}
FH_HD void fence_device() {}
FH_HD void fence_system() {}

#endif

template <class T>
FH_HD T fetch_max(T& word, Same<T> value) {
#ifdef __CUDA_ARCH__
  return atomicMax(as_cuda_word(word), value);
#else
  T old = load_fresh(word);
  while (old < value && compare_exchange(word, old, value) != old) old = load_fresh(word);
  return old;
#endif
}

// Adds one, modulo `period`.
FH_HD uint32_t count_round(uint32_t& word, uint32_t period) {
#ifdef __CUDA_ARCH__
  return atomicInc(&word, period - 1);
#else
  uint32_t old = load_fresh(word);
  while (compare_exchange(word, old, (old + 1) % period) != old) old = load_fresh(word);
  return old;
#endif
}

// Reads a word of shared memory by an atomic, which is what racecheck accepts as intended.
template <class T>
FH_HD T peek(T& word) {
  return compare_exchange(word, 0, 0);
}

// Any struct as 64-bit words, for copying it by lanes.
template <class T>
FH_HD auto* words_of(T& value) {
  static_assert(sizeof(T) % 8 == 0);
  return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const uint64_t, uint64_t>*>(
      &value);
}

template <class T>
inline constexpr int kWordsIn = sizeof(T) / 8;

}  // namespace foxhound::gpu
