// What playouts and priors know about liberties and eyes.
#pragma once

#include "engine/games/go/goban.hpp"

namespace foxhound::go {

template <class Plane>
struct Chain {
  Plane stones;  // All of them, unless it has more liberties than were asked about.
  Plane liberties;
  int liberty_count;
};

template <class Plane>
FH_HD Chain<Plane> chain_at(int point, const Plane& colour, const Plane& free, int most_liberties) {
  Chain<Plane> chain{Plane::at(point), Plane::none(), 0};
  for (;;) {
    const Plane around = adjacent(chain.stones);
    chain.liberties = around & free;
    chain.liberty_count = chain.liberties.count();
    const Plane more = (around & colour) - chain.stones;
    if (chain.liberty_count > most_liberties || !more.any()) return chain;
    chain.stones = chain.stones | more;
  }
}

// Calls `visit` with each chain of `colour` that holds one of `seeds` and is short of liberties.
template <class Plane, class Visit>
FH_HD void for_each_weak_chain(Plane seeds, const Plane& colour, const Plane& free,
                               int most_liberties, Visit visit) {
  for (seeds = seeds & colour; seeds.any();) {
    const Chain<Plane> chain = chain_at(seeds.first(), colour, free, most_liberties);
    seeds = seeds - chain.stones;
    if (chain.liberty_count <= most_liberties) visit(chain);
  }
}

// The points where the mover captures a chain that touches `stones`.
template <class Plane>
FH_HD Plane captures_beside(const Goban<Plane>& goban, const Plane& stones) {
  Plane points = Plane::none();
  for_each_weak_chain(adjacent(stones), goban.theirs, goban.empty(), 1,
                      [&](const Chain<Plane>& chain) { points = points | chain.liberties; });
  return points;
}

// For the position just after a move: how many of its stones the next mover could take at once.
// A single stone that has captured is a fair trade, and does not count.
template <class Plane>
FH_HD int stones_given_up(const Goban<Plane>& before, const Goban<Plane>& after, int point) {
  const Chain<Plane> chain = chain_at(point, after.theirs, after.empty(), 1);
  if (chain.liberty_count > 1) return 0;
  const int stones = chain.stones.count();
  return stones == 1 && (before.theirs - after.ours).any() ? 0 : stones;
}

// Whether capturing this chain of up to five stones leaves a space that makes only one eye.
template <class Plane>
FH_HD bool is_nakade(const Plane& chain) {
  const Plane across = chain.east() & chain.west();
  const Plane along = chain.north() & chain.south();
  const Plane pairs = chain & chain.east();
  const bool has_square = (pairs & pairs.north()).any();
  const bool is_pyramid =
      chain.count() == 4 && (chain & ((across & (chain.north() | chain.south())) |
                                      (along & (chain.east() | chain.west()))))
                                .any();
  return chain.count() <= 3 || has_square || is_pyramid || (chain & across & along).any();
}

// The mover's single-point eyes, less those that enemies on the diagonals make false.
template <class Plane>
FH_HD Plane own_eyes(const Goban<Plane>& goban, const Plane& edge) {
  const Plane enclosed = goban.empty() - adjacent(goban.board - goban.ours);
  const Plane one_side = goban.theirs.east() | goban.theirs.west();
  const Plane both_sides = goban.theirs.east() & goban.theirs.west();
  const Plane below = one_side.north();
  const Plane above = one_side.south();
  return enclosed -
         (both_sides.north() | both_sides.south() | (below & above) | (edge & (below | above)));
}

template <class Plane>
FH_HD Plane edge_of(const Plane& board) {
  return board - (board.east() & board.west() & board.north() & board.south());
}

// The point that decides whether a small space beside the last stone makes two eyes.
template <class Plane>
FH_HD Plane vital_point(const Goban<Plane>& goban, int last) {
  constexpr int kLargestSpace = 6;
  const Plane free = goban.empty();
  for (Plane seeds = adjacent(Plane::at(last)) & free; seeds.any();) {
    Plane space = Plane::at(seeds.first());
    int size = 0;
    for (int grown = 1; grown != size && size <= kLargestSpace; grown = space.count()) {
      size = grown;
      space = space | (adjacent(space) & free);
    }
    seeds = seeds - space;
    if (size < 3 || size > kLargestSpace || (adjacent(space) & goban.ours).any()) continue;
    const Plane across = space.east() & space.west();
    const Plane along = space.north() & space.south();
    const Plane one_across = space.east() | space.west();
    const Plane one_along = space.north() | space.south();
    const Plane centres = size == 3 ? space & (across | along | (one_across & one_along))
                                    : space & ((across & one_along) | (along & one_across));
    if (centres.count() == 1) return centres;
  }
  return Plane::none();
}

}  // namespace foxhound::go
