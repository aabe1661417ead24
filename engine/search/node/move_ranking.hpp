// Gives each move a key, by which the most promising is searched first.
#pragma once

#include "engine/core/game.hpp"
#include "engine/core/lanes.hpp"
#include "engine/core/square.hpp"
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
      moves[i] |= prior_of(logit);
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
    const int merit = history_merit(key) + prior_merit(listed) +
                      pressure.relief * tuned.threat_relief() +
                      (move == killer ? tuned.killer_bonus() : 0) +
                      (gives_check(board, move) ? tuned.check_bonus() : 0);
    return RankedMove::of(RankedMove::kQuiet, merit, move);
  }

  // Gives a CPU the keys that add_priors and rank give a warp, a vector of moves at a time.
  template <class Board>
  FH_HD void rank_quiet_moves(const Board& board, uint32_t* moves, int count) const {
    using Lanes = typename Board::Lanes;
    constexpr int kVector = Lanes::kVector;
    const auto checks = board.check_squares();
    const auto priors = board.priors();
    const HalvedBitboard attacked(threats);
    for (; count > 0; moves += kVector, count -= kVector) {
      alignas(64) int slots[kVector];
      alignas(64) int merits[kVector];
      alignas(64) History::Key keys[kVector];
      alignas(64) uint32_t policy_rows[kVector];
      board.find_slots(moves, lesser(count, +kVector), checks, slots, merits);
      Lanes::for_each_in_vector([&](int i) {
        const MoveFacts facts{slots[i], 0, false};
        const Pressure pressure = Board::State::pressure(Move(moves[i]), facts, attacked);
        keys[i] = History::Key(facts, pressure);
        policy_rows[i] = priors.rows_of(Move(moves[i]), facts, pressure);
        merits[i] = merits[i] * tuned.check_bonus() + pressure.relief * tuned.threat_relief() +
                    (Move(moves[i]) == killer ? tuned.killer_bonus() : 0);
      });
      // The policy goes first, while the histories' rows arrive.
      alignas(64) int logits[kVector] = {};
      priors.find_logits(policy_rows, lesser(count, +kVector), logits);
      add_history<Lanes>(keys, lesser(count, +kVector), merits);
      Lanes::for_each_in_vector([&](int i) {
        const int merit = merits[i] + prior_merit(prior_of(logits[i]));
        const auto move = Move(moves[i]);
        moves[i] =
            RankedMove::of(RankedMove::kQuiet, merit, move).key() & (move != table_move ? ~0U : 0U);
      });
    }
  }

 private:
  // In the half of a word that a move's code leaves free.
  FH_HD uint32_t prior_of(int logit) const {
    return static_cast<uint32_t>(logit * tuned.policy_weight() >> 9) << 16;
  }
  FH_HD static int prior_merit(uint32_t listed) {
    return (static_cast<int32_t>(listed) >> 16) * 16;
  }

  // To the merits of up to a vector of moves.
  template <class Lanes>
  FH_HD void add_history(const History::Key* keys, int count, int* merits) const {
    if constexpr (requires { Lanes::gather_counters; }) {
      alignas(64) int counters[History::kTables][Lanes::kVector];
      FH_UNROLL_ON_HOST
      for (int table = 0; table < History::kTables; ++table) {
        alignas(64) int columns[Lanes::kVector];
        Lanes::for_each_in_vector([&](int i) { columns[i] = keys[i].column(table); });
        Lanes::gather_counters(history.counters() + rows.starts[table], columns, counters[table]);
      }
      Lanes::for_each_in_vector(
          [&](int i) { merits[i] += weighed([&](int table) { return counters[table][i]; }); });
    } else {
      for (int i = 0; i < count; ++i) merits[i] += history_merit(keys[i]);
    }
  }

  FH_HD int history_merit(History::Key key) const {
    return weighed([&](int table) {
      return read_counter(history.counters()[rows.starts[table] + key.column(table)]);
    });
  }

  // `in(table)` is the move's counter there.
  template <class Counter>
  FH_HD int weighed(Counter in) const {
    const int others = in(History::kPawn)*tuned.history_pawns() +
                       in(History::kOnePlyUp)*tuned.history_one_ply_up() +
                       in(History::kTwoPliesUp)*tuned.history_two_plies_up() +
                       in(History::kFourPliesUp)*tuned.history_four_plies_up();
    return in(History::kThreat) + (others >> 4);
  }
};

}  // namespace foxhound
