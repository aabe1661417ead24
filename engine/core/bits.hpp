// Bit tricks, as the best instruction on each device.
#pragma once

#include <bit>
#include <cstdint>

#include "engine/core/portable.hpp"

namespace foxhound {

FH_HD int count_bits(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return std::popcount(bits);
#endif
}

FH_HD int count_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

// `bits` is not zero.
FH_HD int lowest_bit(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return __builtin_ctzll(bits);
#endif
}

FH_HD int lowest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

FH_HD int highest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(static_cast<int>(bits));
#else
  return 31 - __builtin_clz(bits);
#endif
}

FH_HD int highest_bit(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return 63 - __clzll(static_cast<long long>(bits));
#else
  return 63 - __builtin_clzll(bits);
#endif
}

FH_HD constexpr bool has_several_bits(uint64_t bits) { return (bits & (bits - 1)) != 0; }

FH_HD uint64_t reverse_bits(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __brevll(bits);
#else
  bits = (bits >> 1 & 0x5555555555555555) | (bits & 0x5555555555555555) << 1;
  bits = (bits >> 2 & 0x3333333333333333) | (bits & 0x3333333333333333) << 2;
  bits = (bits >> 4 & 0x0F0F0F0F0F0F0F0F) | (bits & 0x0F0F0F0F0F0F0F0F) << 4;
  return __builtin_bswap64(bits);
#endif
}

// Maps a hash evenly onto [0, count) by its top 32 bits.
FH_HD constexpr uint32_t scale_hash(uint64_t hash, uint32_t count) {
  return static_cast<uint32_t>((hash >> 32) * count >> 32);
}

// A bijection in which every input bit affects every output bit (the SplitMix64 finaliser).
FH_HD constexpr uint64_t mix_bits(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

// 2^64 divided by the golden ratio: its multiples spread evenly.
inline constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

}  // namespace foxhound
