// OneLane, for code that is built for Isa::kVbmi2.
#pragma once

// GCC 12 warns of the vectors that its own header leaves undefined.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#include "engine/core/isa.hpp"
#include "engine/core/lanes.hpp"

namespace foxhound {

struct WideLane : OneLane {
  // A vector of them. It reads the counter after each, too.
  FH_TARGET_VBMI2 static void gather_counters(const int16_t* row, const int* columns, int* values) {
    const __m512i pairs = _mm512_i32gather_epi32(_mm512_loadu_si512(columns), row, sizeof *row);
    _mm512_storeu_si512(values, _mm512_madd_epi16(pairs, _mm512_set1_epi32(1)));
  }

  // Takes most lists in one step, by reading up to 48 keys past the end.
  FH_TARGET_VBMI2 static uint32_t greatest_below(const uint32_t* keys, int count,
                                                 uint32_t ceiling) {
    constexpr int kStep = 3 * kVector;
    const __m512i limit = _mm512_set1_epi32(static_cast<int>(ceiling));
    __m512i most = _mm512_setzero_si512();
    do {
      const uint64_t listed = _bzhi_u64(~uint64_t{0}, lesser(count, kStep));
      for (int first = 0; first < kStep; first += kVector) {
        const __m512i some = _mm512_loadu_si512(keys + first);
        const __mmask16 below = _mm512_mask_cmplt_epu32_mask(listed >> first, some, limit);
        most = _mm512_mask_max_epu32(most, below, most, some);
      }
      keys += kStep;
      count -= kStep;
    } while (rarely(count > 0));
    return _mm512_reduce_max_epu32(most);
  }
};

}  // namespace foxhound
