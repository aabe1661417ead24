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
  enum Band : uint32_t { kTableMove, kBadNoisy, kQuiet, kNoisy };
  static constexpr int kTopScore = (1 << 15) - 1;
  static constexpr int kNeutralScore = 1 << 14;
  static constexpr int kHistoryPerScore = 8;

  FH_HD explicit RankedMove(uint32_t key) : key_(key) {}
  FH_HD RankedMove(Band band, int score, Move move)
      : key_(band << 30 | static_cast<uint32_t>(score) << kMoveBits | code(move)) {}

  FH_HD uint32_t key() const { return key_; }
  FH_HD Move move() const { return Move(key_ & 0x7FFF); }
  FH_HD Band band() const { return Band(key_ >> 30); }
  FH_HD RankedMove demoted() const { return RankedMove(key_ - ((kNoisy - kBadNoisy) << 30)); }

  FH_HD static RankedMove of(Band band, int merit, Move move) {
    return {band, clamped(kNeutralScore + (merit >> 3), 1, +kTopScore), move};
  }

  FH_HD int merit() const {
    return ((static_cast<int>(key_ >> kMoveBits) & kTopScore) - kNeutralScore) * kHistoryPerScore;
  }

 private:
  uint32_t key_;
};

template <class Board>
FH_HD bool gives_check([[maybe_unused]] const Board& board, [[maybe_unused]] Move move) {
  if constexpr (HasChecks<typename Board::State>) return board.gives_check(move);
  return false;
}

// What ranks a node's moves.
struct MoveHints {
  History history;
  Tuned tuned;
  Move table_move;
  Move killer;
  History::Rows rows;
  uint64_t threats;

  // These tables are too large for the nearer caches. Their rows arrive while the moves are listed.
  template <class Board>
  FH_HD void prefetch(const Board& board) const {
    for (int table = History::kPawn; table < History::kTables; ++table) {
      const int16_t* row = history.counters() + rows.starts[table];
      Board::State::for_each_slot_run(board.side(), [&](int first) {
        for (const int line : {0, 32}) prefetch_on_host(row + first + line);
      });
    }
  }

  // Puts the policy's share of each quiet move's merit above its code. Doing so while ranking would
  // take more registers than a warp has.
  template <class Board>
  FH_HD void add_priors(const Board& board, uint32_t* moves, int count) const {
    const auto priors = board.priors();
    Board::Lanes::for_each(count, [&](int i) {
      const auto move = Move(moves[i]);
      const MoveFacts facts = board.facts(move);
      const int logit = priors.logit(move, facts, Board::State::pressure(move, facts, threats));
      moves[i] |= static_cast<uint32_t>(logit * tuned.policy_weight() >> 9) << 16;
    });
  }

  // Writes the table's move, which is never ranked, over each move that gives no check.
  template <class Board>
  FH_HD void keep_checks(const Board& board, uint32_t* moves, int count) const {
    Board::Lanes::for_each(count, [&](int i) {
      moves[i] = gives_check(board, Move(moves[i])) ? moves[i] : code(table_move);
    });
  }

  template <class Board>
  FH_HD RankedMove rank(const Board& board, uint32_t listed, MoveSet set) const {
    const auto move = Move(listed & 0xFFFF);
    if (move == table_move) return RankedMove(0);
    const MoveFacts facts = board.facts(move);
    const int16_t* counters = history.counters();
    if (set == MoveSet::kNoisy) {
      // Low slots are cheap men.
      const int merit = facts.prize * tuned.noisy_prize_weight() - facts.slot;
      return RankedMove::of(RankedMove::kNoisy, merit + counters[History::noisy_counter(facts)],
                            move);
    }
    const Pressure pressure = pressure_on<typename Board::State>(move, facts, threats);
    const History::Key key({facts.slot, 0, false}, pressure);
    const auto in = [&](int table) {
      return read_counter(counters[rows.starts[table] + key.column(table)]);
    };
    const int others = in(History::kPawn)*tuned.history_pawns() +
                       in(History::kOnePlyUp)*tuned.history_one_ply_up() +
                       in(History::kTwoPliesUp)*tuned.history_two_plies_up() +
                       in(History::kFourPliesUp)*tuned.history_four_plies_up();
    const int merit =
        in(History::kThreat) + (others >> 4) + (static_cast<int32_t>(listed) >> 16) * 16 +
        pressure.relief * tuned.threat_relief() + (move == killer ? tuned.killer_bonus() : 0) +
        (gives_check(board, move) ? tuned.check_bonus() : 0);
    return RankedMove::of(RankedMove::kQuiet, merit, move);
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

  // Key zero when none is left. `hints()` and `wants_only_checks()` are called only to generate.
  // The second, which is about quiet moves, saves ranking them: that costs as much as two nodes.
  template <class Board, class Hints, class Test>
  FH_HD RankedMove next(Board& board, uint32_t* stack, Hints hints, Test wants_only_checks) {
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
      const bool only_checks = set == MoveSet::kQuiet && wants_only_checks();
      if constexpr (HasSlotsBySide<typename Board::State> && !Lanes::kIsWarp) {
        if (set == MoveSet::kQuiet && !only_checks) hints().prefetch(board);
      }
      const int count = board.generate(set, added);
      if (count == 0) continue;
      if (only_checks) {
        hints().keep_checks(board, added, count);
      } else if constexpr (requires { board.priors(); }) {
        if (set == MoveSet::kQuiet) hints().add_priors(board, added, count);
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
