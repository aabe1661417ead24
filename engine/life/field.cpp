#include "engine/life/field.hpp"

#include <algorithm>

#include "engine/core/input_error.hpp"
#include "engine/core/random.hpp"

namespace foxhound::life {

Box Box::joined(const Box& other) const {
  if (is_empty() || other.is_empty()) return is_empty() ? other : *this;
  const int64_t x = lesser(left, other.left);
  const int64_t y = lesser(top, other.top);
  return {x, y, greater(left + width, other.left + other.width) - x,
          greater(top + height, other.top + other.height) - y};
}

Field::Field(const Box& box) : box_(box) {
  if (box.width > kLongestSide || box.height > kLongestSide ||
      box.width * box.height > kMostCells) {
    throw InputError("the grid would be " + std::to_string(box.width) + " by " +
                     std::to_string(box.height) +
                     "; the limits are 2^24 cells a side and 2^34 in all");
  }
  words_.resize(shape().size());
}

bool Field::is_alive(int64_t x, int64_t y) const {
  x -= box_.left;
  y -= box_.top;
  return x >= 0 && x < box_.width && y >= 0 && y < box_.height &&
         (row(y)[x / 64] >> x % 64 & 1) != 0;
}

void Field::fill(int64_t x, int64_t y, int64_t length, uint64_t gaps) {
  y -= box_.top;
  if (y < 0 || y >= box_.height) return;
  const int64_t start = x - box_.left;
  const int64_t end = lesser(start + length, box_.width);
  for (x = greater<int64_t>(start, 0); x < end; x += 64 - x % 64) {
    const uint64_t cells = ~uint64_t{0} >> (64 - lesser<int64_t>(end - x, 64));
    row(y)[x / 64] |= (x - start < 64 ? cells & ~(gaps >> (x - start)) : cells) << x % 64;
  }
}

uint64_t Field::population() const {
  uint64_t count = 0;
  for (int64_t y = 0; y < box_.height; ++y) {
    for (int word = 0; word < shape().words(); ++word) count += count_bits(row(y)[word]);
  }
  return count;
}

int64_t Field::next_cell(int64_t y, int64_t from, bool alive) const {
  for (int64_t x = from; x < box_.width; x += 64 - x % 64) {
    const uint64_t bits = (alive ? row(y)[x / 64] : ~row(y)[x / 64]) >> x % 64;
    if (bits != 0) return lesser(x + lowest_bit(bits), box_.width);
  }
  return box_.width;
}

Box Field::live_box() const {
  Box live;
  for (int64_t y = 0; y < box_.height; ++y) {
    const int64_t first = next_cell(y, 0, true);
    if (first == box_.width) continue;
    int word = shape().words() - 1;
    while (row(y)[word] == 0) --word;
    const int64_t last = int64_t{64} * word + highest_bit(row(y)[word]);
    live = live.joined({box_.left + first, box_.top + y, last - first + 1, 1});
  }
  return live;
}

Field Field::reframed(const Box& box) const {
  Field moved(box);
  const int64_t shift = (box.left - box_.left) / 64;
  const int64_t first = greater<int64_t>(-shift, 0);
  const int64_t end = lesser<int64_t>(moved.shape().words(), shape().words() - shift);
  const int64_t bottom = lesser(box.top + box.height, box_.top + box_.height);
  for (int64_t y = greater(box.top, box_.top); y < bottom && first < end; ++y) {
    uint64_t* target = moved.row(y - box.top);
    std::copy_n(row(y - box_.top) + first + shift, end - first, target + first);
    target[end - 1] &= moved.shape().cells_in(static_cast<int>(end - 1));
  }
  return moved;
}

Field random_soup(const Box& box, uint64_t seed) {
  Field soup(box);
  Random random(seed);
  const Shape shape = soup.shape();
  for (int y = 0; y < shape.height; ++y) {
    for (int word = 0; word < shape.words(); ++word)
      soup.row(y)[word] = random.next() & shape.cells_in(word);
  }
  return soup;
}

}  // namespace foxhound::life
