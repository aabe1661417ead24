// The rules of Go: area scoring, no suicide and simple ko. Two passes end the game, with every
// stone on the board counted as alive.
#pragma once

#include "engine/core/game.hpp"
#include "engine/games/go/goban.hpp"

namespace foxhound::go {

using Stones = Points<kLargestSize>;

inline constexpr Side kBlack = Side::kFirst;
inline constexpr Side kWhite = Side::kSecond;
inline constexpr int kUsualKomiHalves = 15;

FH_HD constexpr Move move_to(int point) { return Move(point + 1); }
FH_HD constexpr int point_of(Move move) { return static_cast<int>(code(move)) - 1; }
inline constexpr Move kPass = move_to(kPassPoint);

class Position {
 public:
  static constexpr SearchStyle kSearchStyle{.bench_depth = 4, .is_monte_carlo = true};

  Position() = default;
  FH_HD explicit Position(int size) : Position(size, {}, {}, kBlack) {}

  // Every chain has a liberty.
  FH_HD Position(int size, const Stones& black, const Stones& white, Side side)
      : board_(whole_board<Stones>(size)),
        ours_(side == kBlack ? black : white),
        theirs_(side == kBlack ? white : black),
        size_(static_cast<int16_t>(size)),
        side_(static_cast<int16_t>(index(side))) {}

  FH_HD int size() const { return size_; }
  FH_HD Side side() const { return Side(side_); }
  FH_HD Goban<Stones> goban() const { return {board_, ours_, theirs_, ko_}; }
  FH_HD const Stones& stones_of(Side owner) const { return owner == side() ? ours_ : theirs_; }
  FH_HD int passes() const { return passes_; }
  // Where the last stone was played, unless a pass came since.
  FH_HD int last_point() const { return last_; }

  // What `owner` is given, in half points.
  FH_HD int komi_halves_for(Side owner) const { return owner == kWhite ? komi_ : -komi_; }
  FH_HD int lead_halves() const { return 2 * goban().area_lead() + komi_halves_for(side()); }

  FH_HD Position with_komi(int halves) const {
    Position changed = *this;
    changed.komi_ = halves;
    return changed;
  }

  // Play goes on with `mover`, whoever's turn it was and even if the game had ended.
  FH_HD Position resumed_by(Side mover) const {
    Position resumed = *this;
    if (mover != side()) resumed.play(kPass);
    resumed.passes_ = static_cast<int16_t>(mover == side() ? lesser(passes(), 1) : 0);
    return resumed;
  }

  FH_HD uint64_t board_key() const {
    uint64_t hash = size_;
    for (int i = 0; i < Stones::kWords; ++i) {
      hash = mix_bits(hash + stones_of(kBlack).words[i]) + kGoldenRatio;
      hash = mix_bits(hash + stones_of(kWhite).words[i]) + kGoldenRatio;
    }
    return hash;
  }

  FH_HD uint64_t key() const { return mix_bits(board_key() + (ko_ * 4 + passes_) * 2 + side_); }

  FH_HD Position without_history() const {
    Position bare = *this;
    bare.last_ = kNoPoint;
    return bare;
  }

  template <class Sink>
  FH_HD void for_each_move(Sink sink) const {
    if (passes_ == 2) return;
    const Stones legal = goban().legal_points();
    for (int y = 0; y < kLargestSize; ++y) {
      for (uint32_t row = legal.row(y); row != 0; row &= row - 1)
        sink(move_to(point_at(lowest_bit(row), y)));
    }
    sink(kPass);
  }

  FH_HD bool is_legal(Move move) const {
    const int point = point_of(move);
    if (passes_ == 2 || move == kPass) return passes_ < 2;
    return is_on_board(point) && x_of(point) < size_ && holds(goban().empty(), point) &&
           goban().allows(point);
  }

  FH_HD Outcome outcome_without_moves() const { return Outcome(clamped(lead_halves(), -1, 1)); }

  FH_HD MoveFacts facts(Move move) const { return {point_of(move), 0, false}; }

  FH_HD void play(Move move) {
    Goban<Stones> next = goban();
    if (move == kPass) {
      next.pass();
    } else {
      next.try_play(point_of(move));
    }
    ours_ = next.ours;
    theirs_ = next.theirs;
    ko_ = static_cast<int16_t>(next.ko);
    last_ = move == kPass ? kNoPoint : point_of(move);
    passes_ = static_cast<int16_t>(move == kPass ? passes_ + 1 : 0);
    side_ ^= 1;
  }

 private:
  Stones board_{};
  Stones ours_{};
  Stones theirs_{};
  int32_t komi_ = kUsualKomiHalves;
  int32_t last_ = kNoPoint;
  int16_t ko_ = kNoPoint;
  int16_t size_ = 0;
  int16_t side_ = 0;
  int16_t passes_ = 0;
};

// A named game is only a start: its rules take a position of any size.
template <int kSize>
struct Sized : Position {};

static_assert(Game<Sized<9>>);

}  // namespace foxhound::go
