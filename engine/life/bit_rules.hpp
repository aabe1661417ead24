// Life's rules as adders on whole words, or on vectors of them.
#pragma once

#include "engine/life/field.hpp"

namespace foxhound::life {

// Any function of three bits, given as its value for 0xF0, 0xCC and 0xAA, is one instruction on a
// GPU. Its compiler does not always find them, so they are spelled out.
#ifdef __CUDA_ARCH__
template <int kTable>
__device__ __forceinline__ uint64_t three_way_gate(uint64_t a, uint64_t b, uint64_t c) {
  uint32_t halves[2];
  for (int i = 0; i < 2; ++i) {
    asm("lop3.b32 %0, %1, %2, %3, %4;"
        : "=r"(halves[i])
        : "r"(uint32_t(a >> 32 * i)), "r"(uint32_t(b >> 32 * i)), "r"(uint32_t(c >> 32 * i)),
          "n"(kTable));
  }
  uint64_t whole;
  asm("mov.b64 %0, {%1, %2};" : "=l"(whole) : "r"(halves[0]), "r"(halves[1]));
  return whole;
}
#define FH_GATE(formula, a, b, c) three_way_gate<(formula(0xF0, 0xCC, 0xAA)) & 0xFF>(a, b, c)
#else
#define FH_GATE(formula, a, b, c) (formula(a, b, c))
#endif

#define FH_ODD(a, b, c) ((a) ^ (b) ^ (c))
#define FH_MOST(a, b, c) (((a) & (b)) | ((c) & ((a) | (b))))
#define FH_JUST_ONE(a, b, c) (((a) ^ (b) ^ (c)) & ~((a) & (b)))
#define FH_VERDICT(odd, four, single) (((single) & ~(four)) | (~(odd) & (four) & ~(single)))
#define FH_LIVES(odd, cell, verdict) (((odd) & (verdict)) | (~(odd) & (cell) & ~(verdict)))

// For each cell, a number from 0 to 3.
template <class Word>
struct TwoBits {
  Word ones;
  Word twos;

  FH_HD static TwoBits sum_of(const Word& a, const Word& b, const Word& c) {
    return {FH_GATE(FH_ODD, a, b, c), FH_GATE(FH_MOST, a, b, c)};
  }
};

// Each rule's `apply` takes the sums of three cells in the rows above, here and below.
struct ConwayRule {
  template <class Word>
  FH_HD static void apply(const TwoBits<Word>& above, const TwoBits<Word>& here,
                          const TwoBits<Word>& below, Word& cells) {
    if constexpr (sizeof(Word) == 16 || sizeof(Word) == 32)
      return apply_by_two_way_gates(above, here, below, cells);
    const auto low = TwoBits<Word>::sum_of(above.ones, here.ones, below.ones);
    const auto high = TwoBits<Word>::sum_of(above.twos, here.twos, below.twos);
    // For an odd total the verdict marks three, and for an even one all but four and zero.
    const Word single = FH_GATE(FH_JUST_ONE, low.twos, high.ones, high.twos);
    const Word verdict = FH_GATE(FH_VERDICT, low.ones, high.twos, single);
    cells = FH_GATE(FH_LIVES, low.ones, cells, verdict);
  }

 private:
  // For vectors before AVX-512, which have no other gates. It counts the neighbours alone.
  template <class Word>
  FH_HD static void apply_by_two_way_gates(const TwoBits<Word>& above, const TwoBits<Word>& here,
                                           const TwoBits<Word>& below, Word& cells) {
    const Word beside_ones = here.ones ^ cells;
    const Word beside_twos = here.twos & ~(cells & beside_ones);
    const auto low = TwoBits<Word>::sum_of(above.ones, below.ones, beside_ones);
    const Word has_odd_twos = above.twos ^ below.twos ^ beside_twos ^ low.twos;
    const Word has_one_two = has_odd_twos & ((above.twos | below.twos) ^ (beside_twos | low.twos));
    cells = has_one_two & (low.ones | cells);
  }
};

class AnyRule {
 public:
  explicit AnyRule(Rule rule) {
    for (int total = 0; total < kTotals; ++total) {
      if_dead_[total] = -uint64_t{rule.born >> total & 1};
      if_alive_[total] = -uint64_t{rule.survives << 1 >> total & 1};
    }
  }

  template <class Word>
  FH_HD void apply(const TwoBits<Word>& above, const TwoBits<Word>& here,
                   const TwoBits<Word>& below, Word& cells) const {
    const auto low = TwoBits<Word>::sum_of(above.ones, here.ones, below.ones);
    const auto high = TwoBits<Word>::sum_of(above.twos, here.twos, below.twos);
    const Word carry = low.twos & high.ones;
    const Word digits[] = {low.ones, low.twos ^ high.ones, carry ^ high.twos, carry & high.twos};
    Word fates[kTotals];
    for (int total = 0; total < kTotals; ++total)
      fates[total] = (cells & if_alive_[total]) | (~cells & if_dead_[total]);
    for (int digit = 0; digit < 4; ++digit) {
      for (int total = 0; total + (1 << digit) < kTotals; total += 2 << digit)
        fates[total] =
            (digits[digit] & fates[total + (1 << digit)]) | (~digits[digit] & fates[total]);
    }
    cells = fates[0];
  }

 private:
  static constexpr int kTotals = 10;  // Of a cell and its neighbours.

  uint64_t if_dead_[kTotals];
  uint64_t if_alive_[kTotals];
};

template <class Use>
void with_bit_rule(Rule rule, Use use) {
  if (rule == Rule{}) return use(ConwayRule{});
  use(AnyRule(rule));
}

}  // namespace foxhound::life
