// Several generations in one pass over memory. A warp runs down a strip of the field with a word in
// each lane. Each generation trails the one before by a row, and all of them stay in registers.
#pragma once

#include "engine/life/bit_rules.hpp"
#include "gpu/runtime/warp.hpp"

namespace foxhound::gpu {

struct LifePass {
  // The outer lanes only feed their neighbours, as their own far cells go stale.
  static constexpr int kWordsInStrip = kLanes - 2;

  life::Shape shape;
  bool wraps_across;
  bool wraps_down;
  int band_rows;
  const uint64_t* from;
  uint64_t* to;

  FH_HD int strips() const { return (shape.words() + kWordsInStrip - 1) / kWordsInStrip; }
  FH_HD int warps() const { return strips() * ((shape.height + band_rows - 1) / band_rows); }
};

// If it is not `kRough`, the world wraps both ways and its width is whole words.
template <class BitRule, int kGenerations, bool kRough>
struct LifeStrip {
  static constexpr int kBlocksPerMultiprocessor = 3;

  LifePass pass;
  BitRule rule;

  FH_HD void operator()(uint32_t warp) const {
    const life::Shape shape = pass.shape;
    const int first_word = static_cast<int>(warp % pass.strips()) * LifePass::kWordsInStrip - 1;
    const int top = static_cast<int>(warp / pass.strips()) * pass.band_rows;
    const int bottom = lesser(top + pass.band_rows, shape.height);
    const PerLane<Column> columns = per_lane([&](int lane) { return column_of(first_word, lane); });
    const auto stride = static_cast<uint32_t>(shape.stride());
    PerLane<Trail> trails[kGenerations] = {};
    int source_y = ((top - kGenerations) % shape.height + shape.height) % shape.height;
    PerLane<uint64_t> fetched = fetch(columns, top - kGenerations, source_y * stride);
    FH_UNROLL_TWICE
    for (int y = top - kGenerations; y < bottom + kGenerations; ++y) {
      PerLane<uint64_t> cells = fetched;
      source_y = source_y + 1 == shape.height ? 0 : source_y + 1;
      fetched = fetch(columns, y + 1, source_y * stride);
      FH_UNROLL
      for (int generation = 0; generation < kGenerations; ++generation) {
        advance(trails[generation], cells);
        if constexpr (kRough) {
          const bool is_open = has_row(y - generation - 1);
          Warp::each(
              [&](int lane) { cells[lane] = is_open ? cells[lane] & columns[lane].open : 0; });
        }
      }
      Warp::each([&](int lane) {
        const Column& column = columns[lane];
        if (y - kGenerations >= top && column.kept != 0)
          column.to[(y - kGenerations) * stride] = kRough ? cells[lane] & column.kept : cells[lane];
      });
    }
  }

 private:
  using Sums = life::TwoBits<uint64_t>;

  // The last two rows that one generation has seen.
  struct Trail {
    Sums above;
    Sums here;
    uint64_t cells;
  };

  // A lane's word of each row.
  struct Column {
    const uint64_t* from;
    uint64_t* to;
    uint64_t open;  // The bits where cells can live.
    uint64_t kept;  // Those that it writes.
    int word;
    bool is_spliced;  // From both ends of the row.
  };

  FH_HD Column column_of(int first_word, int lane) const {
    const life::Shape shape = pass.shape;
    const int word = first_word + lane;
    const uint64_t own = shape.cells_in(word);
    const size_t place = shape.row_start(0) + (word + shape.words()) % shape.words();
    return {pass.from + place,
            pass.to + place,
            pass.wraps_across ? ~uint64_t{0} : own,
            lane == 0 || lane == kLanes - 1 ? 0 : own,
            word,
            pass.wraps_across && shape.width % 64 != 0 && ~own != 0 && word <= shape.words()};
  }

  FH_HD bool has_row(int y) const {
    return pass.wraps_down || static_cast<uint32_t>(y) < static_cast<uint32_t>(pass.shape.height);
  }

  FH_HD PerLane<uint64_t> fetch(const PerLane<Column>& columns, int y, uint32_t offset) const {
    return per_lane([&](int lane) -> uint64_t {
      const Column& column = columns[lane];
      if (!kRough) return column.from[offset];
      if (!has_row(y)) return 0;
      if (rarely(column.is_spliced))
        return pass.shape.wrapped_word(pass.from + pass.shape.row_start(0) + offset, column.word);
      return column.from[offset] & column.open;
    });
  }

  // Takes a row, and gives the next generation of the one above it.
  FH_HD void advance(PerLane<Trail>& trails, PerLane<uint64_t>& cells) const {
    const PerLane<uint32_t> before = Warp::rotated(
        per_lane([&](int lane) { return static_cast<uint32_t>(cells[lane] >> 32); }), 1);
    const PerLane<uint32_t> after =
        Warp::rotated(per_lane([&](int lane) { return static_cast<uint32_t>(cells[lane]); }), -1);
    Warp::each([&](int lane) {
      Trail& trail = trails[lane];
      const uint64_t row = cells[lane];
      const auto low = static_cast<uint32_t>(row);
      const auto high = static_cast<uint32_t>(row >> 32);
      const uint64_t west = joined(straddling(before[lane], low, 31), straddling(low, high, 31));
      const uint64_t east = joined(straddling(low, high, 1), straddling(high, after[lane], 1));
      const Sums below = Sums::sum_of(west, row, east);
      rule.apply(trail.above, trail.here, below, trail.cells);
      cells[lane] = trail.cells;
      trail = {trail.here, below, row};
    });
  }

  FH_HD static uint64_t joined(uint32_t low, uint32_t high) { return low | uint64_t{high} << 32; }

  FH_HD static uint32_t straddling(uint32_t low, uint32_t high, int shift) {
#ifdef __CUDA_ARCH__
    return __funnelshift_r(low, high, shift);
#else
    return static_cast<uint32_t>(joined(low, high) >> shift);
#endif
  }
};

}  // namespace foxhound::gpu
