// Sets of points on a Go board.
#pragma once

#include <utility>

#include "engine/core/bits.hpp"

namespace foxhound::go {

inline constexpr int kLargestSize = 19;

// A point is x + 32 y, with A1 as zero, on boards of every size.
inline constexpr int kRowStep = 32;
inline constexpr int kPassPoint = kLargestSize * kRowStep;
inline constexpr int kNoPoint = -1;

FH_HD constexpr int point_at(int x, int y) { return x + kRowStep * y; }
FH_HD constexpr int x_of(int point) { return point & (kRowStep - 1); }
FH_HD constexpr int y_of(int point) { return point >> 5; }
FH_HD constexpr bool is_on_board(int point) { return point >= 0 && point < kPassPoint; }

// A set in the form that every kind of plane reads and writes.
struct Rows {
  uint32_t rows[kLargestSize];

  FH_HD bool has(int point) const { return (rows[y_of(point)] >> x_of(point) & 1) != 0; }
};

// The five bits of a row that are centred on column x.
FH_HD constexpr uint32_t five_around(uint32_t row, int x) { return row << 2 >> x & 31; }

// A plane in whole words, for boards up to kSpan wide. An unused column keeps the rows apart. A
// shifted set may hold points off the board, so it must be masked before it is shifted on.
template <int kSpan>
struct Points {
  static constexpr int kStride = kSpan + 1;
  static constexpr int kWords = (kSpan * kStride + 63) / 64;

  uint64_t words[kWords];

  FH_HD static Points none() { return {}; }

  // A plane that is spread over a warp lets one lane do this.
  template <class Write>
  FH_HD static void once(Write write) {
    write();
  }

  FH_HD static Points at(int point) {
    const int place = place_of(point);
    return made([&](int i) { return uint64_t{place >> 6 == i} << (place & 63); });
  }

  template <class Row>
  FH_HD static Points by_rows(Row row_at) {
    Points set{};
    for (int y = 0; y < kSpan; ++y) {
      const uint64_t bits = row_at(y);
      const int place = y * kStride;
      set.words[place >> 6] |= bits << (place & 63);
      if ((place & 63) + kSpan > 64) set.words[(place >> 6) + 1] |= bits >> (64 - (place & 63));
    }
    return set;
  }

  FH_HD uint32_t row(int y) const {
    if (y < 0 || y >= kSpan) return 0;
    const int place = y * kStride;
    const uint64_t above = words[lesser((place >> 6) + 1, kWords - 1)];
    const uint64_t bits = words[place >> 6] >> (place & 63) | above << 1 << (63 - (place & 63));
    return static_cast<uint32_t>(bits) & ((1U << kSpan) - 1);
  }

  FH_HD void write(Rows& out) const {
    for (int y = 0; y < kLargestSize; ++y) out.rows[y] = row(y);
  }

  // The five by five square around a point, a row after another.
  FH_HD uint32_t window(int centre) const {
    uint32_t bits = 0;
    for (int i = 0; i < 5; ++i)
      bits |= five_around(row(y_of(centre) + i - 2), x_of(centre)) << 5 * i;
    return bits;
  }

  FH_HD Points operator&(const Points& other) const {
    return made([&](int i) { return words[i] & other.words[i]; });
  }
  FH_HD Points operator|(const Points& other) const {
    return made([&](int i) { return words[i] | other.words[i]; });
  }
  FH_HD Points operator-(const Points& other) const {
    return made([&](int i) { return words[i] & ~other.words[i]; });
  }

  FH_HD Points east() const { return up(1); }
  FH_HD Points west() const { return down(1); }
  FH_HD Points north() const { return up(kStride); }
  FH_HD Points south() const { return down(kStride); }

  FH_HD bool any() const {
    uint64_t all = 0;
    each_word([&](int i) { all |= words[i]; });
    return all != 0;
  }

  FH_HD int count() const {
    int total = 0;
    each_word([&](int i) { total += count_bits(words[i]); });
    return total;
  }

  // The set is not empty.
  FH_HD int first() const {
    int place = 0;
    for (int i = kWords - 1; i >= 0; --i)
      place = words[i] != 0 ? 64 * i + lowest_bit(words[i]) : place;
    return point_of(place);
  }

  // In rising order, from zero.
  FH_HD int nth(int rank) const {
    int i = 0;
    for (; i + 1 < kWords && rank >= count_bits(words[i]); ++i) rank -= count_bits(words[i]);
    uint64_t word = words[i];
    int place = 64 * i;
    for (int width = 32; width > 0; width /= 2) {
      const int below = count_bits(word & ((uint64_t{1} << width) - 1));
      const int skipped = rank >= below ? width : 0;
      rank -= rank >= below ? below : 0;
      word >>= skipped;
      place += skipped;
    }
    return point_of(place);
  }

 private:
  FH_HD static int place_of(int point) { return x_of(point) + kStride * y_of(point); }
  FH_HD static int point_of(int place) { return point_at(place % kStride, place / kStride); }

  // Not a loop: a flattened playout would hold thousands, which take the compiler minutes.
  template <class Visit, int... kPlaces>
  FH_HD static void each_word(Visit visit, std::integer_sequence<int, kPlaces...> /*places*/) {
    (visit(kPlaces), ...);
  }
  template <class Visit>
  FH_HD static void each_word(Visit visit) {
#ifdef __CUDA_ARCH__
    for (int i = 0; i < kWords; ++i) visit(i);
#else
    each_word(visit, std::make_integer_sequence<int, kWords>{});
#endif
  }

  template <class Word>
  FH_HD static Points made(Word word) {
    Points set;
    each_word([&](int i) { set.words[i] = word(i); });
    return set;
  }

  FH_HD Points up(int by) const {
    return made([&](int i) { return words[i] << by | (i > 0 ? words[i - 1] >> (64 - by) : 0); });
  }
  FH_HD Points down(int by) const {
    return made(
        [&](int i) { return words[i] >> by | (i + 1 < kWords ? words[i + 1] << (64 - by) : 0); });
  }
};

// The rest serves every kind of plane.

template <class Plane>
FH_HD Plane whole_board(int size) {
  return Plane::by_rows([size](int y) { return y < size ? (1U << size) - 1 : 0; });
}

template <class Plane>
FH_HD Plane plane_of(const Rows& set) {
  return Plane::by_rows([&set](int y) { return set.rows[y]; });
}

template <class Plane>
FH_HD Plane adjacent(const Plane& set) {
  return set.east() | set.west() | set.north() | set.south();
}

template <class Plane>
FH_HD bool holds(const Plane& set, int point) {
  return (set & Plane::at(point)).any();
}

template <class Plane>
FH_HD int take_first_point(Plane& set) {
  const int point = set.first();
  set = set - Plane::at(point);
  return point;
}

}  // namespace foxhound::go
