// Hands out a node's moves, most promising first, generating them as late as it can.
#pragma once

#include "engine/core/game.hpp"
#include "engine/search/node/history.hpp"
#include "engine/search/node/tunables.hpp"

namespace foxhound {

// A move under its sort key: band, then score, then the move itself, so that no two tie and the
// order is the same however the moves were generated.
class RankedMove {
 public:
  enum Band : uint32_t { kSkipped, kBadNoisy, kQuiet, kNoisy };
  static constexpr int kTopScore = (1 << 15) - 1;
  static constexpr int kNeutralScore = 1 << 14;
  static constexpr int kHistoryPerScore = 4;

  FH_HD explicit RankedMove(uint32_t key) : key_(key) {}
  FH_HD RankedMove(Band band, int score, Move move)
      : key_(band << 30 | static_cast<uint32_t>(score) << kMoveBits | code(move)) {}

  FH_HD uint32_t key() const { return key_; }
  FH_HD Move move() const { return Move(key_ & 0x7FFF); }
  FH_HD Band band() const { return Band(key_ >> 30); }
  FH_HD RankedMove demoted() const { return RankedMove(key_ - ((kNoisy - kBadNoisy) << 30)); }

  // For a quiet move. A killer counts as very good.
  FH_HD int history() const {
    const int score = static_cast<int>(key_ >> kMoveBits) & kTopScore;
    return lesser((score - kNeutralScore) * kHistoryPerScore, int{History::kLimit});
  }

 private:
  uint32_t key_;
};

// What ranks a node's moves.
struct MoveHints {
  History history;
  Tuned tuned;
  Move table_move;
  Move killer;
  int previous_slot;
  int earlier_slot;
  uint64_t threats;

  template <class G>
  FH_HD RankedMove rank(Move move, MoveFacts facts, MoveSet set) const {
    if (move == table_move) return RankedMove(0);
    if (set == MoveSet::kNoisy) {
      const int learned =
          tuned.use_capture_history() != 0 ? history.own(History::noisy_counter(facts)) : 0;
      // Low slots are cheap men.
      return {RankedMove::kNoisy, 2560 + facts.prize * 4096 + (learned >> 3) - (facts.slot >> 4),
              move};
    }
    if (move == killer) return {RankedMove::kQuiet, RankedMove::kTopScore, move};
    const Pressure pressure = pressure_on<G>(move, facts, threats);
    int learned = history.own(History::quiet_counter(facts, pressure)) +
                  pressure.relief * tuned.threat_relief();
    if (tuned.use_continuation_history() != 0) {
      learned += history.following(previous_slot)[facts.slot] +
                 history.following(earlier_slot)[facts.slot];
    }
    return {RankedMove::kQuiet, RankedMove::kNeutralScore + (learned >> 2), move};
  }
};

// The list is never sorted: each pick takes the greatest key below the last, which a warp finds
// in one reduction and a CPU in a few vector steps.
class MovePicker {
 public:
  // The list will start at `first` in the search's move stack.
  FH_HD void place(int first) { first_ = end_ = first; }

  FH_HD void start(bool wants_quiet) {
    last_ = ~0U;
    end_ = first_;
    pending_ = wants_quiet ? kNoisyPending | kQuietPending : kNoisyPending;
  }

  FH_HD void offer_nothing() { pending_ = 0; }

  // Lists every move's code, for a search that needs no order.
  template <class Board>
  FH_HD void list_all(Board& board, uint32_t* stack) {
    FH_NO_UNROLL
    for (int set = 0; set < 2; ++set) {
      end_ += board.generate(MoveSet(set), stack + end_);
    }
  }

  FH_HD int first() const { return first_; }
  FH_HD int end() const { return end_; }

  // Key zero when none is left. `hints()` gives the MoveHints, and is called only to generate.
  template <class Board, class Hints>
  FH_HD RankedMove next(Board& board, uint32_t* stack, Hints hints) {
    using Lanes = typename Board::Lanes;
    uint32_t* list = stack + first_;
    FH_NO_UNROLL
    for (;;) {
      if ((pending_ & kNoisyPending) == 0) {
        const uint32_t ceiling = last_;
        const RankedMove best(
            Lanes::max_of(end_ - first_, [&](int i) { return list[i] < ceiling ? list[i] : 0; }));
        if (pending_ == 0 || best.band() == RankedMove::kNoisy) {
          last_ = best.key();
          return best;
        }
      }
      const MoveSet set = (pending_ & kNoisyPending) != 0 ? MoveSet::kNoisy : MoveSet::kQuiet;
      pending_ &= pending_ - 1;
      uint32_t* added = stack + end_;
      const int count = board.generate(set, added);
      if (count == 0) continue;
      const MoveHints known = hints();
      Lanes::for_each(count, [&](int i) {
        const auto move = Move(added[i]);
        added[i] = known.template rank<typename Board::State>(move, board.facts(move), set).key();
      });
      end_ += count;
    }
  }

  // Puts the noisy move just picked after the quiet ones.
  template <class Lanes>
  FH_HD void demote(uint32_t* stack) const {
    uint32_t* list = stack + first_;
    Lanes::for_each(end_ - first_, [&](int i) {
      if (list[i] == last_) list[i] = RankedMove(last_).demoted().key();
    });
  }

  // Call after picking a quiet move.
  FH_HD void skip_quiet_moves() { last_ = RankedMove(RankedMove::kQuiet, 0, Move::kNone).key(); }

 private:
  static constexpr uint32_t kNoisyPending = 1;
  static constexpr uint32_t kQuietPending = 2;

  uint32_t last_;
  uint32_t pending_;
  int32_t first_;
  int32_t end_;
};

}  // namespace foxhound
