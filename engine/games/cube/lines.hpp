// The lines of a cube with cells x + n·y + n²·z, handled a direction at a time: a set of parallel
// lines is the set of their first cells.
#pragma once

#include <type_traits>

#include "engine/core/wide_bits.hpp"

namespace foxhound::cube {

template <int kSize>
struct Lines {
  static constexpr int kCellCount = kSize * kSize * kSize;
  using Cells = std::conditional_t<(kCellCount > 64), WideBits, uint64_t>;

  FH_HD static constexpr Cells all() { return ~Cells{0} >> (8 * sizeof(Cells) - kCellCount); }

  // at_least[k] has the lines that hold k or more of some stones, and no enemy.
  struct Tally {
    Cells at_least[kSize + 1];
  };

  // Calls `visit(tally, step)` for each of the 13 directions.
  template <class Visit>
  FH_HD static void tally(Cells stones, Cells enemies, Visit visit) {
    FH_NO_UNROLL
    for (int direction = 14; direction < 27; ++direction) {
      const int dx = direction % 3 - 1;
      const int dy = direction / 3 % 3 - 1;
      const int dz = direction / 9 - 1;
      // The mask changes nothing, but tells the compiler that a shift stays within a word.
      const int step = (dx + kSize * (dy + kSize * dz)) & 31;
      Tally lines{{starts<1>(dx) & starts<kSize>(dy) & starts<kSize * kSize>(dz)}};
      Cells moved = enemies;
      for (int i = 0; i < kSize; ++i, moved >>= step) lines.at_least[0] &= ~moved;
      moved = stones;
      for (int i = 0; i < kSize; ++i, moved >>= step) {
        for (int k = i + 1; k > 0; --k) lines.at_least[k] |= lines.at_least[k - 1] & moved;
      }
      visit(lines, step);
    }
  }

  FH_HD static Cells cells_on(Cells lines, int step) {
    Cells cells = 0;
    for (int i = 0; i < kSize; ++i, lines <<= step) cells |= lines;
    return cells;
  }

  FH_HD static bool has_line(Cells stones) {
    Cells full = 0;
    tally(stones, 0, [&](const Tally& lines, int /*step*/) { full |= lines.at_least[kSize]; });
    return full != 0;
  }

  // The empty cells that would complete a line.
  FH_HD static Cells winning_cells(Cells stones, Cells enemies) {
    Cells cells = 0;
    tally(stones, enemies, [&](const Tally& lines, int step) {
      cells |= cells_on(lines.at_least[kSize - 1], step);
    });
    return cells & ~stones;
  }

  // How many lines pass through a cell.
  FH_HD static constexpr int through(int cell) {
    const auto depth = [](int place) { return lesser(place, kSize - 1 - place); };
    const int x = depth(cell % kSize);
    const int y = depth(cell / kSize % kSize);
    const int z = depth(cell / (kSize * kSize));
    // A coordinate in the middle lies on both diagonals.
    const auto diagonals = [](int a, int b) { return a != b ? 0 : 2 * a + 1 == kSize ? 2 : 1; };
    const int in_planes = diagonals(x, y) + diagonals(y, z) + diagonals(x, z);
    return 3 + in_planes + diagonals(x, y) * diagonals(y, z);
  }

  // The cells with seven lines or more.
  FH_HD static constexpr Cells rich_cells() {
    Cells cells = 0;
    for (int cell = 0; cell < kCellCount; ++cell) cells |= Cells{through(cell) >= 7} << cell;
    return cells;
  }

 private:
  template <int kStride>
  FH_HD static constexpr Cells first_plane() {
    Cells plane = 0;
    for (int cell = 0; cell < kCellCount; ++cell)
      plane |= Cells{cell / kStride % kSize == 0} << cell;
    return plane;
  }

  // Where along one axis a line can start, if it moves this way.
  template <int kStride>
  FH_HD static Cells starts(int way) {
    constexpr Cells kFirst = first_plane<kStride>();
    constexpr Cells kLast = kFirst << kStride * (kSize - 1);
    return way == 0 ? all() : way > 0 ? kFirst : kLast;
  }
};

}  // namespace foxhound::cube
