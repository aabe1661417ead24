#pragma once

#include "engine/games/go/points.hpp"
#include "gpu/runtime/warp.hpp"

namespace foxhound::gpu {

// A set of Go points with a row in each lane, and the functions of go::Points. All lanes enter.
struct RowPlane {
  PerLane<uint32_t> rows;

  FH_HD static RowPlane none() {
    return made([](int /*y*/) { return 0U; });
  }

  template <class Write>
  FH_HD static void once(Write write) {
    Warp::once(write);
  }

  FH_HD static RowPlane at(int point) {
    return made([&](int y) { return y == go::y_of(point) ? 1U << go::x_of(point) : 0U; });
  }

  template <class Row>
  FH_HD static RowPlane by_rows(Row row_at) {
    return made([&](int y) -> uint32_t { return y < go::kLargestSize ? row_at(y) : 0U; });
  }

  FH_HD void write(go::Rows& out) const {
    Warp::each([&](int y) {
      if (y < go::kLargestSize) out.rows[y] = rows[y];
    });
  }

  FH_HD uint32_t window(int centre) const {
    return Warp::reduce_or([&](int y) {
      const int row = y - go::y_of(centre) + 2;
      return row >= 0 && row < 5 ? go::five_around(rows[y], go::x_of(centre)) << 5 * row : 0U;
    });
  }

  FH_HD RowPlane operator&(const RowPlane& other) const {
    return made([&](int y) { return rows[y] & other.rows[y]; });
  }
  FH_HD RowPlane operator|(const RowPlane& other) const {
    return made([&](int y) { return rows[y] | other.rows[y]; });
  }
  FH_HD RowPlane operator-(const RowPlane& other) const {
    return made([&](int y) { return rows[y] & ~other.rows[y]; });
  }

  FH_HD RowPlane east() const {
    return made([&](int y) { return rows[y] << 1; });
  }
  FH_HD RowPlane west() const {
    return made([&](int y) { return rows[y] >> 1; });
  }
  FH_HD RowPlane north() const { return holding(Warp::rotated(rows, 1)); }
  FH_HD RowPlane south() const { return holding(Warp::rotated(rows, -1)); }

  FH_HD bool any() const { return filled_rows() != 0; }

  FH_HD int count() const {
    return static_cast<int>(Warp::reduce_add([&](int y) { return count_bits(rows[y]); }));
  }

  FH_HD int first() const {
    const int y = lowest_bit(filled_rows());
    return go::point_at(lowest_bit(Warp::from_lane(y, rows)), y);
  }

  FH_HD int nth(int rank) const {
    PerLane<int> through = per_lane([&](int y) { return count_bits(rows[y]); });
    for (int by = 1; by < go::kLargestSize; by *= 2) {
      const PerLane<int> earlier = Warp::rotated(through, by);
      Warp::each([&](int y) { through[y] += y >= by ? earlier[y] : 0; });
    }
    const int y = lowest_bit(Warp::ballot([&](int lane) { return through[lane] > rank; }));
    const uint32_t row = Warp::from_lane(y, rows);
    const int later = Warp::from_lane(y, through) - rank;
    const uint32_t fits = Warp::ballot([&](int x) { return count_bits(row >> x) >= later; });
    return go::point_at(highest_bit(fits), y);
  }

 private:
  FH_HD static RowPlane holding(const PerLane<uint32_t>& values) {
    RowPlane plane;
    plane.rows = values;
    return plane;
  }

  template <class Row>
  FH_HD static RowPlane made(Row row_at) {
    return holding(per_lane(row_at));
  }

  FH_HD uint32_t filled_rows() const {
    return Warp::ballot([&](int y) { return rows[y] != 0; });
  }
};

}  // namespace foxhound::gpu
