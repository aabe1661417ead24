// Geometry for Isa::kVbmi2. Each lane of a vector holds a set of squares, and looks in one of eight
// directions, for all men at once.
#pragma once

#include "engine/core/wide_lane.hpp"
#include "engine/games/chess/geometry.hpp"

namespace foxhound::chess::wide {

// Eight steps. The first four lead to higher squares, and the rest undo them.
struct alignas(64) Compass {
  uint64_t turns[8] = {};     // What each adds to a square, modulo 64.
  Bitboard arrivals[8] = {};  // Where it can end without wrapping round the board.
  Bitboard behind[8] = {};    // The squares from which up to seven of it lead to a1, wrapping.
  Bitboard rays[64][8] = {};

  constexpr explicit Compass(const int (&steps)[4][2]) {
    for (int lane = 0; lane < 8; ++lane) {
      const int files = (lane < 4 ? 1 : -1) * steps[lane % 4][0];
      const int ranks = (lane < 4 ? 1 : -1) * steps[lane % 4][1];
      turns[lane] = (8 * ranks + files) & 63;
      for (int count = 1; count < 8; ++count)
        behind[lane] |= bit(Square(-count * turns[lane] & 63));
      for (int from = 0; from < 64; ++from) {
        rays[from][lane] = detail::ray(Square(from), files, ranks, 7);
        arrivals[lane] |= rays[from][lane];
      }
    }
  }
};

inline constexpr Compass kSlides({{1, 0}, {0, 1}, {1, 1}, {-1, 1}});
inline constexpr Compass kLeaps({{2, 1}, {1, 2}, {-1, 2}, {-2, 1}});
inline constexpr __mmask8 kUpward = 0x0F;
inline constexpr __mmask8 kDownward = 0xF0;
inline constexpr __mmask8 kDiagonal = 0xCC;

FH_TARGET_VBMI2 inline __m512i each(Bitboard set) { return _mm512_set1_epi64(set); }
FH_TARGET_VBMI2 inline __m512i load(const uint64_t* lanes) { return _mm512_loadu_si512(lanes); }

FH_TARGET_VBMI2 inline __m512i opposite(__m512i sets) {
  return _mm512_shuffle_i64x2(sets, sets, _MM_PERM_BADC);
}

// The lanes that are `chosen` keep only the first square of `sets`, and the others are `others`.
FH_TARGET_VBMI2 inline __m512i first_alone(__mmask8 chosen, __m512i sets, __m512i others) {
  return _mm512_mask_and_epi64(others, chosen, sets, _mm512_sub_epi64(each(0), sets));
}

// Negative for an empty set.
FH_TARGET_VBMI2 inline __m512i last_squares(__m512i sets) { return 63 - _mm512_lzcnt_epi64(sets); }

FH_TARGET_VBMI2 inline __m512i take_last_squares(__m512i& sets) {
  const __m512i squares = last_squares(sets);
  sets ^= _mm512_sllv_epi64(each(1), squares);
  return squares;
}

FH_TARGET_VBMI2 inline __m512i stepped(const Compass& compass, __m512i men) {
  return _mm512_rolv_epi64(men, load(compass.turns)) & load(compass.arrivals);
}

// The men and the empty squares that they can slide to. The rays double in length three times.
FH_TARGET_VBMI2 inline __m512i slid(__m512i men, Bitboard empty) {
  __m512i open = each(empty) & load(kSlides.arrivals);
  __m512i turns = load(kSlides.turns);
  for (int doubling = 0; doubling < 3; ++doubling, turns += turns) {
    men |= open & _mm512_rolv_epi64(men, turns);
    open &= _mm512_rolv_epi64(open, turns);
  }
  return men;
}

FH_TARGET_VBMI2 inline __m512i nearest_men(Square from, Bitboard occupied) {
  const __m512i men = each(occupied) & load(kSlides.rays[index(from)]);
  return first_alone(kUpward, men, _mm512_sllv_epi64(each(1), last_squares(men)));
}

// The squares from which men slid to `targets`.
FH_TARGET_VBMI2 inline __m512i origins(__m512i targets, Bitboard occupied) {
  const __m512i behind = _mm512_rorv_epi64(each(occupied), targets) & load(kSlides.behind);
  return (targets + last_squares(first_alone(kDownward, behind, behind))) & 63;
}

// The first 16 of them, in words.
FH_TARGET_VBMI2 inline __m512i squares_of(Bitboard set) {
  const __m512i all = __m512i{0, 8, 16, 24, 32, 40, 48, 56} * int64_t{kFileA} + 0x0706050403020100;
  return _mm512_cvtepu8_epi32(_mm512_castsi512_si128(_mm512_maskz_compress_epi8(set, all)));
}

}  // namespace foxhound::chess::wide
