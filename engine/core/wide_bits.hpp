// A set of 128 bits with an integer's operators. The compilers' own 128-bit type needs an alignment
// that a PackedState lacks, and nvcc does not give it the same results in every kernel.
#pragma once

#include "engine/core/bits.hpp"

namespace foxhound {

struct WideBits {
  uint64_t low = 0;
  uint64_t high = 0;

  WideBits() = default;
  FH_HD constexpr WideBits(uint64_t low_word, uint64_t high_word = 0)
      : low(low_word), high(high_word) {}

  using Bits = WideBits;
  FH_HD constexpr Bits operator~() const { return {~low, ~high}; }
  FH_HD constexpr Bits operator&(Bits other) const { return {low & other.low, high & other.high}; }
  FH_HD constexpr Bits operator|(Bits other) const { return {low | other.low, high | other.high}; }
  FH_HD constexpr Bits operator^(Bits other) const { return {low ^ other.low, high ^ other.high}; }
  FH_HD constexpr Bits operator-(uint64_t less) const {
    return {low - less, high - (low < less ? 1 : 0)};
  }
  FH_HD constexpr Bits operator-() const { return ~(*this - 1); }
  FH_HD constexpr bool operator==(Bits other) const {
    return ((low ^ other.low) | (high ^ other.high)) == 0;
  }

  // Shifts are by less than 128.
  FH_HD constexpr Bits operator<<(size_t by) const {
    if (by >= 64) return {0, low << (by - 64)};
    return {low << by, high << by | low >> 1 >> (63 - by)};
  }
  FH_HD constexpr Bits operator>>(size_t by) const {
    if (by >= 64) return {high >> (by - 64), 0};
    return {low >> by | high << 1 << (63 - by), high >> by};
  }

  FH_HD constexpr Bits& operator&=(Bits other) { return *this = *this & other; }
  FH_HD constexpr Bits& operator|=(Bits other) { return *this = *this | other; }
  FH_HD constexpr Bits& operator<<=(size_t by) { return *this = *this << by; }
  FH_HD constexpr Bits& operator>>=(size_t by) { return *this = *this >> by; }
};

FH_HD int count_bits(WideBits bits) { return count_bits(bits.low) + count_bits(bits.high); }

FH_HD int lowest_bit(WideBits bits) {
  return bits.low != 0 ? lowest_bit(bits.low) : 64 + lowest_bit(bits.high);
}

FH_HD constexpr uint64_t hash_bits(uint64_t seed, uint64_t bits) { return mix_bits(seed + bits); }

FH_HD constexpr uint64_t hash_bits(uint64_t seed, WideBits bits) {
  return hash_bits(hash_bits(seed, bits.low), bits.high);
}

}  // namespace foxhound
