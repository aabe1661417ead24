// Life with a byte and a thread for each cell.
#pragma once

#include "engine/life/field.hpp"
#include "gpu/runtime/warp.hpp"

namespace foxhound::gpu {

struct CellGrid {
  int width;
  int height;
  bool wraps_across;
  bool wraps_down;
  life::Rule rule;
  const uint8_t* from;
  uint8_t* to;

  // At most one cell beyond an edge.
  FH_HD uint8_t at(int x, int y) const {
    if (wraps_across) x = x < 0 ? width - 1 : x == width ? 0 : x;
    if (wraps_down) y = y < 0 ? height - 1 : y == height ? 0 : y;
    return x < 0 || y < 0 || x >= width || y >= height ? 0 : from[size_t{1} * y * width + x];
  }

  // `cell(dx, dy)` reads around the point.
  template <class Cell>
  FH_HD void update(int x, int y, Cell cell) const {
    int neighbours = 0;
    for (int i = 0; i < 9; ++i) neighbours += i == 4 ? 0 : cell(i % 3 - 1, i / 3 - 1);
    to[size_t{1} * y * width + x] = (cell(0, 0) != 0 ? rule.survives : rule.born) >> neighbours & 1;
  }
};

struct GlobalCells {
  CellGrid grid;

  FH_HD void operator()(uint32_t cell) const {
    const auto x = static_cast<int>(cell % grid.width);
    const auto y = static_cast<int>(cell / grid.width);
    grid.update(x, y, [&](int dx, int dy) { return grid.at(x + dx, y + dy); });
  }
};

// A warp copies a tile and its border to shared memory first.
struct SharedCells {
  static constexpr int kRows = 8;
  static constexpr int kPitch = kLanes + 2;

  struct Scratch {
    uint8_t cells[(kRows + 2) * kPitch];
  };

  CellGrid grid;

  FH_HD int tiles_across() const { return (grid.width + kLanes - 1) / kLanes; }
  FH_HD int tiles() const { return tiles_across() * ((grid.height + kRows - 1) / kRows); }

  FH_HD void operator()(uint32_t tile, Scratch& scratch) const {
    const int left = static_cast<int>(tile % tiles_across()) * kLanes;
    const int top = static_cast<int>(tile / tiles_across()) * kRows;
    Warp::for_each((kRows + 2) * kPitch, [&](int i) {
      scratch.cells[i] = grid.at(left + i % kPitch - 1, top + i / kPitch - 1);
    });
    Warp::for_each(kRows * kLanes, [&](int i) {
      const int x = i % kLanes;
      const int y = i / kLanes;
      if (left + x >= grid.width || top + y >= grid.height) return;
      grid.update(left + x, top + y, [&](int dx, int dy) {
        return scratch.cells[(y + dy + 1) * kPitch + x + dx + 1];
      });
    });
  }
};

}  // namespace foxhound::gpu
