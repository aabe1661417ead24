// The net's numbers, four registers at a time, with the device's packed arithmetic.
#pragma once

#include "eval/chess/net.hpp"
#include "gpu/runtime/warp.hpp"

namespace foxhound::gpu {

struct alignas(16) PackedUnits {
  static constexpr int kUnits = 8;

#ifdef __CUDA_ARCH__
  uint32_t pairs[4];

  FH_HD static PackedUnits load(const int16_t* units) {
    const uint4 loaded = *reinterpret_cast<const uint4*>(units);
    return {{loaded.x, loaded.y, loaded.z, loaded.w}};
  }

  FH_HD void store(int16_t* units) const {
    *reinterpret_cast<uint4*>(units) = {pairs[0], pairs[1], pairs[2], pairs[3]};
  }

  FH_HD void add(const PackedUnits& other) {
    for (int i = 0; i < 4; ++i) pairs[i] = __vadd2(pairs[i], other.pairs[i]);
  }

  FH_HD void subtract(const PackedUnits& other) {
    for (int i = 0; i < 4; ++i) pairs[i] = __vsub2(pairs[i], other.pairs[i]);
  }

  // `sum` plus each activation² × weight.
  FH_HD uint32_t output(const PackedUnits& weights, uint32_t sum) const {
    for (int i = 0; i < 4; ++i) {
      const uint32_t active = __vimin_s16x2_relu(pairs[i], chess::Net::kActivationOne * 0x10001);
      // A square fits 16 bits, so each product has one of the two in place.
      const uint32_t squares = __byte_perm(active * active, active * (active >> 16), 0x7610);
      const uint32_t bytes = __byte_perm(weights.pairs[i & 2], weights.pairs[i | 1], 0x6420);
      if (i % 2 == 0) {
        asm("dp2a.lo.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(squares), "r"(bytes));
      } else {
        asm("dp2a.hi.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(squares), "r"(bytes));
      }
    }
    return sum;
  }
#else
  int16_t values[kUnits];

  FH_HD static PackedUnits load(const int16_t* units) {
    PackedUnits loaded;
    memcpy(loaded.values, units, sizeof loaded.values);
    return loaded;
  }

  FH_HD void store(int16_t* units) const { memcpy(units, values, sizeof values); }

  FH_HD void add(const PackedUnits& other) {
    for (int i = 0; i < kUnits; ++i) values[i] = static_cast<int16_t>(values[i] + other.values[i]);
  }

  FH_HD void subtract(const PackedUnits& other) {
    for (int i = 0; i < kUnits; ++i) values[i] = static_cast<int16_t>(values[i] - other.values[i]);
  }

  FH_HD uint32_t output(const PackedUnits& weights, uint32_t sum) const {
    for (int i = 0; i < kUnits; ++i) {
      const int active = clamped<int>(values[i], 0, chess::Net::kActivationOne);
      sum += static_cast<uint32_t>(active * active * weights.values[i]);
    }
    return sum;
  }
#endif
};

struct alignas(16) PackedBytes {
  static constexpr int kBytes = 16;

#ifdef __CUDA_ARCH__
  int4 quads;

  FH_HD static PackedBytes load(const int8_t* bytes) {
    return {*reinterpret_cast<const int4*>(bytes)};
  }

  // `sum` plus each byte × the other's.
  FH_HD int dot(const PackedBytes& other, int sum) const {
    sum = __dp4a(quads.y, other.quads.y, __dp4a(quads.x, other.quads.x, sum));
    return __dp4a(quads.w, other.quads.w, __dp4a(quads.z, other.quads.z, sum));
  }
#else
  int8_t values[kBytes];

  FH_HD static PackedBytes load(const int8_t* bytes) {
    PackedBytes loaded;
    memcpy(loaded.values, bytes, sizeof loaded.values);
    return loaded;
  }

  FH_HD int dot(const PackedBytes& other, int sum) const {
    for (int i = 0; i < kBytes; ++i) sum += values[i] * other.values[i];
    return sum;
  }
#endif
};

}  // namespace foxhound::gpu
