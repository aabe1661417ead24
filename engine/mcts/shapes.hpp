// Good local shapes, after the hane, cut and edge patterns that MoGo introduced. All nine points
// around a centre are tested at once, for both colours.
#pragma once

#include "engine/games/go/goban.hpp"

namespace foxhound::go {

class Shapes {
 public:
  // The arguments are windows, as Points::window gives them.
  FH_HD Shapes(uint32_t ours, uint32_t theirs, uint32_t board)
      : own_(paired(ours, theirs)),
        foe_(paired(theirs, ours)),
        free_(paired(board, board) & ~(own_ | foe_)),
        outside_(~paired(board, board)) {}

  // A window of the empty points, among the middle nine, that make such a shape.
  FH_HD uint32_t matches() const {
    constexpr uint32_t kMiddle = 0b01110'01110'01110'00000;
    const uint64_t found = facing(5, 1) | facing(5, -1) | facing(-5, 1) | facing(-5, -1) |
                           facing(1, 5) | facing(1, -5) | facing(-1, 5) | facing(-1, -5);
    return static_cast<uint32_t>((found | found >> 32) & free_) & kMiddle;
  }

 private:
  // The low half has the mover as `own_`, and the high half the opponent.
  static constexpr uint64_t kMoverIsOwn = 0xFFFFFFFF;

  FH_HD static uint64_t paired(uint32_t low, uint32_t high) { return low | uint64_t{high} << 32; }

  // The points that have one of `set` at this offset.
  FH_HD static uint64_t at(uint64_t set, int offset) {
    return offset > 0 ? set >> offset : set << -offset;
  }

  FH_HD uint64_t facing(int ahead, int left) const {
    const int right = -left;
    const int behind = -ahead;
    const uint64_t contact = at(own_, ahead + left) & at(foe_, ahead);
    const uint64_t open = at(free_, right) & at(free_, behind);
    const uint64_t hane = (at(own_, ahead + right) & at(free_, left) & at(free_, right)) |
                          (open & at(own_, left)) |
                          (open & at(free_, left) &
                           (at(free_, ahead + right) | (at(foe_, ahead + right) & kMoverIsOwn)));
    const uint64_t protected_cut =
        (at(foe_, right) & at(free_, behind)) | (at(foe_, behind) & at(free_, right));
    const uint64_t cut = at(foe_, left) & ~protected_cut;
    const uint64_t wedge = at(own_, ahead) & at(foe_, left) & at(foe_, right) &
                           ~(at(foe_, behind + left) | at(foe_, behind) | at(foe_, behind + right));
    return (contact & (hane | cut)) | wedge | (at(outside_, behind) & on_edge(ahead, left));
  }

  FH_HD uint64_t on_edge(int ahead, int left) const {
    const int right = -left;
    const uint64_t chase = at(own_, ahead + left) & at(free_, ahead) & at(foe_, left);
    const uint64_t block = at(foe_, right) & ~at(own_, left);
    const uint64_t descend =
        at(foe_, ahead + right) & (kMoverIsOwn | ~at(own_, right) | at(foe_, left));
    return chase | (at(own_, ahead) & (block | descend));
  }

  uint64_t own_;
  uint64_t foe_;
  uint64_t free_;
  uint64_t outside_;
};

template <class Plane>
FH_HD Plane shapes_around(const Goban<Plane>& goban, int centre) {
  const uint32_t found =
      Shapes(goban.ours.window(centre), goban.theirs.window(centre), goban.board.window(centre))
          .matches();
  if (found == 0) return Plane::none();
  return Plane::by_rows([&](int y) {
    const int row = y - y_of(centre) + 2;
    return row >= 1 && row <= 3 ? (found >> 5 * row & 31) << x_of(centre) >> 2 : 0;
  });
}

}  // namespace foxhound::go
