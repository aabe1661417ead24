// Hands out a node's moves, most promising first, generating them as late as it can.
#pragma once

#include "engine/search/node/move_ranking.hpp"

namespace foxhound {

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

  // Key zero when none is left. `hints()` and `wants_only_checks()` are called only to generate.
  // The second, which is about quiet moves, saves ranking them: that costs as much as two nodes.
  template <class Board, class Hints, class Test>
  FH_HD RankedMove next(Board& board, uint32_t* stack, Hints hints, Test wants_only_checks) {
    using Lanes = typename Board::Lanes;
    uint32_t* list = stack + first_;
    FH_NO_UNROLL
    for (;;) {
      if ((pending_ & kNoisyPending) == 0) {
        const RankedMove best(Lanes::greatest_below(list, end_ - first_, last_));
        if (pending_ == 0 || best.band() == RankedMove::kNoisy) {
          last_ = best.key();
          return best;
        }
      }
      const MoveSet set = (pending_ & kNoisyPending) != 0 ? MoveSet::kNoisy : MoveSet::kQuiet;
      pending_ &= pending_ - 1;
      uint32_t* added = stack + end_;
      const bool only_checks = set == MoveSet::kQuiet && wants_only_checks();
      if constexpr (HasSlotsBySide<typename Board::State> && !Lanes::kIsWarp) {
        if (set == MoveSet::kQuiet && !only_checks) hints().prefetch(board);
      }
      const int count = board.generate(set, added);
      if (count == 0) continue;
      if (only_checks) {
        hints().keep_checks(board, added, count);
      } else if constexpr (requires { board.priors(); }) {
        if constexpr (Lanes::kIsWarp) {
          if (set == MoveSet::kQuiet) hints().add_priors(board, added, count);
        } else if (set == MoveSet::kQuiet) {
          hints().rank_quiet_moves(board, added, count);
          end_ += count;
          continue;
        }
      }
      const MoveHints known = hints();
      Lanes::for_each(count, [&](int i) { added[i] = known.rank(board, added[i], set).key(); });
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
