// A rectangle of Life cells, and the world that it is a part of.
#pragma once

#include <vector>

#include "engine/core/bits.hpp"

namespace foxhound::life {

inline constexpr int64_t kLongestSide = 1 << 24;
inline constexpr int64_t kMostCells = int64_t{1} << 34;

// Bit n is set if a cell with n live neighbours is born, or survives.
struct Rule {
  uint32_t born = 1 << 3;
  uint32_t survives = 1 << 2 | 1 << 3;

  bool operator==(const Rule&) const = default;
};

// A bounded axis has its first cell at -(size / 2), as in Golly.
struct World {
  Rule rule;
  int64_t width = 0;  // Zero is unbounded.
  int64_t height = 0;
  bool is_torus = false;

  bool wraps_across() const { return is_torus && width > 0; }
  bool wraps_down() const { return is_torus && height > 0; }
};

struct Box {
  int64_t left = 0;
  int64_t top = 0;
  int64_t width = 0;
  int64_t height = 0;

  bool is_empty() const { return width == 0 || height == 0; }
  Box joined(const Box& other) const;
};

// The layout of a field's words. Column x is bit x % 64 of a row's word x / 64, and the bits past
// the width are zero. Between rows lie spare words, which let vector code run over the ends.
struct Shape {
  static constexpr int kSpareWords = 8;

  int width;
  int height;

  FH_HD int words() const { return (width + 63) / 64; }
  FH_HD int stride() const { return (words() + 2 * kSpareWords - 1) / kSpareWords * kSpareWords; }
  FH_HD size_t row_start(int y) const { return kSpareWords + size_t{1} * y * stride(); }
  FH_HD size_t size() const { return row_start(height); }

  // The bits of any word that are cells of the field.
  FH_HD uint64_t cells_in(int word) const {
    if (word < 0 || word >= words()) return 0;
    return word < width / 64 ? ~uint64_t{0} : (uint64_t{1} << width % 64) - 1;
  }

  // Any word of a row that repeats for ever.
  FH_HD uint64_t wrapped_word(const uint64_t* row, int word) const {
    uint64_t bits = 0;
    for (int filled = 0, x = (word * 64 % width + width) % width; filled < 64;) {
      const int taken = lesser(64 - x % 64, width - x);
      bits |= (row[x / 64] & cells_in(x / 64)) >> x % 64 << filled;
      filled += taken;
      x = x + taken == width ? 0 : x + taken;
    }
    return bits;
  }
};

class Field {
 public:
  // All dead. Throws InputError beyond the limits.
  explicit Field(const Box& box = {});

  const Box& box() const { return box_; }
  Shape shape() const { return {static_cast<int>(box_.width), static_cast<int>(box_.height)}; }
  std::vector<uint64_t>& words() { return words_; }
  uint64_t* row(int64_t y) { return &words_[shape().row_start(static_cast<int>(y))]; }
  const uint64_t* row(int64_t y) const { return &words_[shape().row_start(static_cast<int>(y))]; }

  // These take the world's coordinates. Cells outside the box are dead, and stay so.
  bool is_alive(int64_t x, int64_t y) const;
  // Leaves out those of the first 64 cells whose bits are in `gaps`.
  void fill(int64_t x, int64_t y, int64_t length, uint64_t gaps = 0);

  uint64_t population() const;
  Box live_box() const;

  // Calls `visit(x, y, length)` for each stretch of live cells, in reading order.
  template <class Visit>
  void for_each_run(Visit visit) const {
    for (int64_t y = 0; y < box_.height; ++y) {
      for (int64_t x = next_cell(y, 0, true); x < box_.width;) {
        const int64_t end = next_cell(y, x, false);
        visit(box_.left + x, box_.top + y, end - x);
        x = next_cell(y, end, true);
      }
    }
  }

  // The cells that lie in `box`, whose left is a multiple of 64 away.
  Field reframed(const Box& box) const;

 private:
  // The width if there is none.
  int64_t next_cell(int64_t y, int64_t from, bool alive) const;

  Box box_;
  std::vector<uint64_t> words_;
};

Field random_soup(const Box& box, uint64_t seed);

}  // namespace foxhound::life
