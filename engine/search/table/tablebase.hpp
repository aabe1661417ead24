// The port through which a search reads solved endgames.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/core/game_record.hpp"

namespace foxhound {

// Above every evaluation and below every mate, less the plies to the solved position.
inline constexpr Score kTablebaseWin{25000};
static_assert(is_proven_win(kTablebaseWin - 2 * kMaxPly) && !is_win(kTablebaseWin + kMaxPly));

constexpr Score tablebase_score(Outcome outcome, int ply) {
  return Score(static_cast<int>(outcome) * points(kTablebaseWin - ply));
}

// What a tablebase says of a root's moves.
struct RootRanking {
  struct Verdict {
    Move move;
    Outcome outcome;
    int rank;  // Higher is better. The search chooses among equals.
  };

  std::vector<Verdict> verdicts;  // One for each legal move, or none if the root is not solved.
  bool ensures_progress = false;  // Whether always playing a best move wins a won game.

  bool empty() const { return verdicts.empty(); }
  // Zero if there are no verdicts.
  int rank_of(Move move) const;
  // Those of `moves` that have the highest rank.
  std::vector<Move> best_of(std::span<const Move> moves) const;
  // The score to show for a searched move: the tablebase's, unless a mate bears it out.
  Score shown_score(Move move, Score searched) const;
};

// How far a user lets the tables be believed.
struct TablebaseUse {
  int most_men = 7;
  bool fifty_moves = true;  // Whether a win that takes too long counts as a draw.
};

// Any thread may call it.
class Tablebase {
 public:
  virtual ~Tablebase() = default;

  virtual const Rules& rules() const = 0;
  virtual int most_men() const = 0;

  // The result with best play, for a position whose last move cannot be undone.
  virtual std::optional<Outcome> probe(const PackedState& state, TablebaseUse use) const = 0;
  virtual RootRanking rank_moves(const GameRecord& game, TablebaseUse use) const = 0;
};

}  // namespace foxhound
