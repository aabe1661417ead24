// Go's rules of capture, written once for the CPU's planes and the GPU's.
#pragma once

#include "engine/games/go/points.hpp"

namespace foxhound::go {

// All of `area` that is connected to `part`.
template <class Plane>
FH_HD Plane connected(Plane part, const Plane& area) {
  for (;;) {
    const Plane more = (adjacent(part) & area) - part;
    if (!more.any()) return part;
    part = part | more;
  }
}

// Grows `part` through `area`, and stops as soon as it holds a point of `goal`.
template <class Plane>
FH_HD bool grows_to(Plane& part, const Plane& area, const Plane& goal) {
  for (Plane more = part; !(more & goal).any(); part = part | more) {
    more = (adjacent(part) & area) - part;
    if (!more.any()) return false;
  }
  return true;
}

// The stones as the side to move sees them.
template <class Plane>
struct Goban {
  Plane board;
  Plane ours;
  Plane theirs;
  int ko;  // Where the mover may not retake at once, or kNoPoint.

  FH_HD Plane empty() const { return board - (ours | theirs); }

  FH_HD void pass() {
    const Plane moved = ours;
    ours = theirs;
    theirs = moved;
    ko = kNoPoint;
  }

  // Plays on an empty point. False, with nothing changed, for a ko or a suicide.
  FH_HD bool try_play(int point) {
    if (point == ko) return false;
    const Plane stone = Plane::at(point);
    const Plane around = adjacent(stone) & board;
    const Plane breathing = adjacent(empty() - stone);
    Plane captured = Plane::none();
    bool captures = false;
    for (Plane enemies = (around & theirs) - breathing; enemies.any();) {
      Plane chain = Plane::at(enemies.first());
      if (!grows_to(chain, theirs, breathing)) {
        captured = captured | chain;
        captures = true;
      }
      enemies = enemies - chain;
    }
    Plane own_chain = stone;
    if (!captures && !grows_to(own_chain, ours, breathing)) return false;
    const bool makes_ko = captures && captured.count() == 1 && !(around - theirs).any();
    ours = ours | stone;
    theirs = theirs - captured;
    pass();
    if (makes_ko) ko = captured.first();
    return true;
  }

  FH_HD bool allows(int point) const { return Goban(*this).try_play(point); }

  FH_HD Plane legal_points() const {
    const Plane free = empty();
    Plane legal = free & adjacent(free);
    for (Plane enclosed = free - legal; enclosed.any();) {
      const int point = take_first_point(enclosed);
      if (allows(point)) legal = legal | Plane::at(point);
    }
    return legal;
  }

  // The stones, and the empty points from which no other stone can be reached.
  FH_HD Plane area_of(const Plane& stones) const {
    const Plane free = empty();
    const Plane others = (ours | theirs) - stones;
    return connected(stones, free) - connected(others, free);
  }

  FH_HD int area_lead() const { return area_of(ours).count() - area_of(theirs).count(); }
};

}  // namespace foxhound::go
