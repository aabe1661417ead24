// Scores and depths. Each mixes with plain integers, as margins and plies, but not with the other.
#pragma once

#include <cstdint>

#include "engine/core/portable.hpp"

namespace foxhound {

inline constexpr int kMaxPly = 128;

// For the side to move, in hundredths of a pawn or the game's like unit.
enum class Score : int32_t {
  kDraw = 0,
  kMaxEvaluation = 20000,
  kProofThreshold = 24000,  // At or above it, a tablebase win or a forced one.
  kWinThreshold = 31000,    // At or above it, a forced win.
  kWin = 32000,
  kInfinite = 32001,
};

FH_HD constexpr int points(Score score) { return static_cast<int>(score); }
FH_HD constexpr Score operator-(Score score) { return Score(-points(score)); }
FH_HD constexpr Score operator+(Score score, int margin) { return Score(points(score) + margin); }
FH_HD constexpr Score operator-(Score score, int margin) { return Score(points(score) - margin); }
FH_HD constexpr int operator-(Score a, Score b) { return points(a) - points(b); }

FH_HD constexpr Score win_in(int plies) { return Score::kWin - plies; }
FH_HD constexpr Score loss_in(int plies) { return -win_in(plies); }
FH_HD constexpr bool is_win(Score score) { return score >= Score::kWinThreshold; }
FH_HD constexpr bool is_loss(Score score) { return score <= -Score::kWinThreshold; }
FH_HD constexpr bool is_decisive(Score score) { return is_win(score) || is_loss(score); }
// These count tablebase results too, so that no margin or average is ever applied to one.
FH_HD constexpr bool is_proven_win(Score score) { return score >= Score::kProofThreshold; }
FH_HD constexpr bool is_proven_loss(Score score) { return score <= -Score::kProofThreshold; }
FH_HD constexpr bool is_proven(Score score) {
  return is_proven_win(Score(magnitude(points(score))));
}
FH_HD constexpr int plies_to_end(Score score) {
  return Score::kWin - Score(magnitude(points(score)));
}

// The protocol's "mate n": full moves, negative when the side to move loses.
FH_HD constexpr int moves_to_end(Score score) {
  return is_win(score) ? (plies_to_end(score) + 1) / 2 : -(plies_to_end(score) / 2);
}

// The same result, with its distance counted from `plies` earlier in the game.
FH_HD constexpr Score seen_from_earlier(Score score, int plies) {
  return is_proven_win(score) ? score - plies : is_proven_loss(score) ? score + plies : score;
}

FH_HD constexpr Score as_evaluation(int value) {
  return clamped(Score(value), -Score::kMaxEvaluation, Score::kMaxEvaluation);
}

// How a game ended, for the side to move.
enum class Outcome : int8_t { kLoss = -1, kDraw = 0, kWin = 1 };

FH_HD constexpr Score score_of(Outcome outcome, int ply) {
  return Score(static_cast<int>(outcome) * points(win_in(ply)));
}

struct Window {
  Score alpha = -Score::kInfinite;
  Score beta = Score::kInfinite;
};

// What a score says about the true value. kExact is both bounds.
enum class Bound : uint32_t { kNone = 0, kUpper = 1, kLower = 2, kExact = 3 };

FH_HD constexpr bool includes(Bound bound, Bound part) {
  return (static_cast<int>(bound) & static_cast<int>(part)) != 0;
}

FH_HD constexpr Bound bound_of(Score score, Window window) {
  return score >= window.beta    ? Bound::kLower
         : score <= window.alpha ? Bound::kUpper
                                 : Bound::kExact;
}

// Whether a bounded score answers a search with this window.
FH_HD constexpr bool settles(Score score, Bound bound, Window window) {
  return (static_cast<int>(bound) & static_cast<int>(bound_of(score, window))) ==
         static_cast<int>(bound_of(score, window));
}

// Plies left to search. At zero and below the search is in quiescence.
enum class Depth : int32_t { kZero = 0, kMax = 120 };

FH_HD constexpr int plies(Depth depth) { return static_cast<int>(depth); }
FH_HD constexpr Depth operator+(Depth depth, int more) { return Depth(plies(depth) + more); }
FH_HD constexpr Depth operator-(Depth depth, int fewer) { return Depth(plies(depth) - fewer); }

}  // namespace foxhound
