// One game of Go played to the end at random. Every kind of plane gives the same game for a seed.
#pragma once

#include "engine/core/random.hpp"
#include "engine/games/go/position.hpp"
#include "engine/mcts/shapes.hpp"
#include "engine/mcts/tactics.hpp"

namespace foxhound::go {

enum class Policy {
  kLight,    // Any legal move that fills no eye of one's own.
  kHeavy,    // Answers to the last move come first.
  kScoring,  // Heavy, and it keeps a seki. Only for counting a game, on the CPU.
};

struct PlayoutStart {
  Rows ours;
  Rows theirs;
  int16_t size;
  int16_t ko;
  int32_t last;
  uint64_t seed;

  static PlayoutStart of(const Position& position, uint64_t seed) {
    PlayoutStart start{{},
                       {},
                       static_cast<int16_t>(position.size()),
                       static_cast<int16_t>(position.goban().ko),
                       position.last_point(),
                       seed};
    position.stones_of(position.side()).write(start.ours);
    position.stones_of(~position.side()).write(start.theirs);
    return start;
  }
};

// Index 0 is the side that was to move at the start.
struct PlayoutEnd {
  Rows played_first[2];  // The points that a side played before the other did.
  int32_t lead;          // In points of area, without komi.
  int32_t moves;
};

template <class Plane, Policy kPolicy>
class Playout {
 public:
  FH_HD explicit Playout(const PlayoutStart& start)
      : goban_{whole_board<Plane>(start.size), plane_of<Plane>(start.ours),
               plane_of<Plane>(start.theirs), start.ko},
        edge_(edge_of(goban_.board)),
        last_(start.last),
        random_(start.seed) {}

  // Leaves the board as the starting side sees it. All lanes of a warp enter.
  FH_HD void run(PlayoutEnd& end) {
    // Several kos can cycle for ever.
    const int longest = 3 * goban_.board.count();
    Plane by_mover = Plane::none();
    Plane by_other = Plane::none();
    int moves = 0;
    FH_NO_UNROLL
    for (int passes = 0; (passes < 2 && moves < longest) || moves % 2 != 0; ++moves) {
      Plane claimed = by_mover;
      if (passes < 2 && play_a_stone()) {
        claimed = claimed | (Plane::at(last_) - by_other);
        passes = 0;
      } else {
        goban_.pass();
        last_ = kNoPoint;
        ++passes;
      }
      by_mover = by_other;
      by_other = claimed;
    }
    by_mover.write(end.played_first[0]);
    by_other.write(end.played_first[1]);
    const int lead = goban_.area_lead();
    Plane::once([&] {
      end.lead = lead;
      end.moves = moves;
    });
  }

  FH_HD const Goban<Plane>& goban() const { return goban_; }

 private:
  // Stones that a move may leave in atari. A space of up to five can be killed by filling it.
  static constexpr int kNoSacrifice = 0;
  static constexpr int kThrowIn = 1;
  static constexpr int kLargestSacrifice = 5;

  enum Stage { kVital, kUrgent, kChase, kShape, kAnywhere, kLastResort, kStageCount };

  FH_HD bool play_a_stone() {
    const Plane sensible = goban_.empty() - own_eyes(goban_, edge_);
    return kPolicy == Policy::kLight ? play_one_of(sensible, kNoSacrifice) : play_wisely(sensible);
  }

  // One loop, so that a GPU holds one copy of the rules.
  FH_HD bool play_wisely(const Plane& sensible) {
    FH_NO_UNROLL
    for (int stage = last_ == kNoPoint ? kAnywhere : kVital; stage < kStageCount; ++stage) {
      const int sacrifice = stage == kLastResort ? kLargestSacrifice
                            : stage == kAnywhere ? kThrowIn
                                                 : kNoSacrifice;
      if (play_one_of(stage >= kAnywhere ? sensible : answers(stage), sacrifice)) return true;
    }
    return false;
  }

  FH_HD Plane answers(int stage) {
    if (stage == kVital) return vital_point(goban_, last_);
    if (stage == kShape) return is_lucky(15) ? shapes_around(goban_, last_) : Plane::none();
    if (stage == kChase) return is_lucky(6) ? chases_ : Plane::none();
    const Plane urgent = weigh_liberties();
    return is_lucky(15) ? urgent : Plane::none();
  }

  FH_HD bool is_lucky(int sixteenths) { return random_.below(16) < sixteenths; }

  // Returns the captures and escapes that the last move calls for, and notes the milder fights.
  FH_HD Plane weigh_liberties() {
    const Plane free = goban_.empty();
    Plane urgent = Plane::none();
    chases_ = Plane::none();
    const auto note = [&](const Chain<Plane>& chain) {
      if (chain.liberty_count == 1) urgent = urgent | chain.liberties;
      if (chain.liberty_count == 2) chases_ = chases_ | (chain.liberties & adjacent(free));
    };
    note(chain_at(last_, goban_.theirs, free, 2));
    for_each_weak_chain(adjacent(Plane::at(last_)), goban_.ours, free, 2,
                        [&](const Chain<Plane>& chain) {
                          note(chain);
                          urgent = urgent | captures_beside(goban_, chain.stones);
                        });
    return urgent;
  }

  FH_HD bool play_one_of(Plane candidates, [[maybe_unused]] int most_given_up) {
    FH_NO_UNROLL
    for (int count = candidates.count(); count > 0; --count) {
      const int point = candidates.nth(random_.below(count));
      candidates = candidates - Plane::at(point);
      Goban<Plane> next = goban_;
      if (!next.try_play(point)) continue;
      if constexpr (kPolicy != Policy::kLight) {
        if (stones_given_up(goban_, next, point) > most_given_up) continue;
      }
      if constexpr (kPolicy == Policy::kScoring) {
        const Chain<Plane> chain = chain_at(point, next.theirs, next.empty(), 1);
        if (chain.liberty_count == 1 && !is_nakade(chain.stones)) continue;
      }
      goban_ = next;
      last_ = point;
      return true;
    }
    return false;
  }

  Goban<Plane> goban_;
  Plane edge_;
  Plane chases_ = Plane::none();
  int last_;
  Random random_;
};

}  // namespace foxhound::go
