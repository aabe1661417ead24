// Small progress measures, lifted for both players in turn. A measure climbs slowly where its
// player loses, so each side looks for regions where its own has settled, and those are decided at
// once.
#pragma once

#include "engine/parity/sweep_game.hpp"

namespace foxhound::parity {

// A measure is `width` numbers, compared from the first: one for the top, and then a count for each
// of the opponent's priorities from the highest down.
struct Measures {
  GameView game;
  int player;
  uint32_t width;
  const uint32_t* limits;  // For each count, how many vertices have its priority.
  const uint32_t* measures;
  uint32_t* next_measures;
  uint8_t* is_settled;

  // The least measure that a vertex may have by moving to `source`: the first `kept` numbers of the
  // source's, with one added to the last of them if `rises`.
  struct Progress {
    const uint32_t* source;
    uint32_t kept;
    bool rises;

    FH_HD uint32_t operator[](uint32_t i) const {
      return i >= kept ? 0 : source[i] + (rises && i + 1 == kept ? 1 : 0);
    }
  };

  FH_HD const uint32_t* measure_of(Vertex vertex) const {
    return measures + size_t{width} * vertex;
  }

  FH_HD Progress progress(Vertex vertex, Vertex next) const {
    const uint32_t* source = measure_of(next);
    if (source[0] != 0 || game.winners[next] == 1 - player) return {source, 1, source[0] == 0};
    const uint32_t priority = game.priorities[vertex];
    const bool rises = static_cast<int>(priority % 2) != player;
    uint32_t kept = width - (priority + player) / 2;
    while (rises && kept > 1 && source[kept - 1] == limits[kept - 1]) --kept;
    return {source, kept, rises};
  }

  template <class One, class Other>
  FH_HD bool is_below(const One& one, const Other& other) const {
    for (uint32_t i = 0; i < width; ++i) {
      if (one[i] != other[i]) return one[i] < other[i];
    }
    return false;
  }
};

struct LiftMeasures : Measures {
  FH_HD void operator()(Vertex vertex) const {
    Progress best{measure_of(vertex), width, false};
    if (game.winners[vertex] == kUndecided && measure_of(vertex)[0] == 0) {
      Progress chosen = progress(vertex, game.ends[game.starts[vertex]]);
      for (uint32_t edge = game.starts[vertex] + 1; edge < game.starts[vertex + 1]; ++edge) {
        const Progress other = progress(vertex, game.ends[edge]);
        if (game.owners[vertex] == player ? is_below(other, chosen) : is_below(chosen, other))
          chosen = other;
      }
      if (is_below(best, chosen)) best = chosen;
    }
    for (uint32_t i = 0; i < width; ++i) next_measures[size_t{width} * vertex + i] = best[i];
    is_settled[vertex] = game.winners[vertex] != 1 - player && best[0] == 0 ? 1 : 0;
  }
};

// What stays settled is a region that the player need never leave, with a valid measure.
struct Unsettle : Measures {
  FH_HD void operator()(Vertex vertex) const {
    if (is_settled[vertex] == 0 || game.winners[vertex] != kUndecided) return;
    const bool chooses = game.owners[vertex] == player;
    bool holds = !chooses;
    for (uint32_t edge = game.starts[vertex]; edge < game.starts[vertex + 1] && holds != chooses;
         ++edge) {
      const Vertex next = game.ends[edge];
      holds = is_settled[next] != 0 && !is_below(measure_of(vertex), progress(vertex, next));
      if (chooses) game.moves[vertex] = next;
    }
    if (holds) return;
    is_settled[vertex] = 0;
    game.note_change();
  }
};

struct DecideSettled : Measures {
  FH_HD void operator()(Vertex vertex) const {
    if (is_settled[vertex] != 0) game.winners[vertex] = static_cast<uint8_t>(player);
    if (game.winners[vertex] == kUndecided) game.note_change();
  }
};

template <class Sweeps>
class PlayerMeasures {
 public:
  PlayerMeasures(Sweeps& game, int player)
      : game_(game), player_(player), width_((game.priority_count() + player) / 2 + 1) {
    std::vector<uint32_t> limits(width_);
    for (const uint32_t priority : game.game().priorities) {
      if (static_cast<int>(priority % 2) != player) ++limits[width_ - 1 - priority / 2];
    }
    limits_.assign(limits);
    measures_.zero();
  }

  // False once every vertex is decided.
  bool lift(int sweeps) {
    for (; sweeps > 0; --sweeps, std::swap(measures_, next_)) game_.sweep(LiftMeasures{view()});
    game_.sweep_until_still(Unsettle{view()});
    return game_.ask(DecideSettled{view()}).count != 0;
  }

 private:
  template <class T>
  using Array = typename Sweeps::template Array<T>;

  Measures view() const {
    return {game_.view(), player_,           width_, limits_.data(), measures_.data(),
            next_.data(), is_settled_.data()};
  }

  Sweeps& game_;
  int player_;
  uint32_t width_;
  Array<uint32_t> limits_{game_.device()};
  Array<uint32_t> measures_{game_.device(), size_t{width_} * game_.game().size()};
  Array<uint32_t> next_{game_.device(), measures_.size()};
  Array<uint8_t> is_settled_{game_.device(), game_.game().size()};
};

template <class Sweeps>
void lift_progress_measures(Sweeps& game) {
  constexpr int kMostSweeps = 256;
  PlayerMeasures<Sweeps> even(game, 0);
  PlayerMeasures<Sweeps> odd(game, 1);
  for (int sweeps = 4; even.lift(sweeps) && odd.lift(sweeps);)
    sweeps = lesser(sweeps + 4, kMostSweeps);
}

}  // namespace foxhound::parity
