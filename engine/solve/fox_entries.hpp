// The layout of a Fox and Hounds table, and the retrograde step that either device takes.
#pragma once

#include "engine/games/fox_and_hounds/position.hpp"

namespace foxhound::fox_and_hounds {

inline constexpr int kDarkCount = 32;
inline constexpr int kMostTableHounds = 6;

struct WaysToChoose {
  uint32_t of[kDarkCount + 1][kMostTableHounds + 1] = {{1}};

  constexpr WaysToChoose() {
    for (int n = 1; n <= kDarkCount; ++n) {
      of[n][0] = 1;
      for (int k = 1; k <= kMostTableHounds; ++k) of[n][k] = of[n - 1][k - 1] + of[n - 1][k];
    }
  }
};

FH_TABLE(WaysToChoose, ways_to_choose, WaysToChoose())

// Sets of hounds are numbered in the order of their bitboards.
FH_HD uint32_t hound_set_count(int hounds) { return ways_to_choose().of[kDarkCount][hounds]; }
FH_HD size_t entry_count(int hounds) { return size_t{hound_set_count(hounds)} * 2 * kDarkCount; }

FH_HD Bitboard hounds_numbered(uint32_t set, int count) {
  Bitboard hounds = 0;
  for (int dark = kDarkCount - 1; count > 0; --dark) {
    if (ways_to_choose().of[dark][count] > set) continue;
    set -= ways_to_choose().of[dark][count--];
    hounds |= Bitboard{3} << 2 * dark & kDarkSquares;
  }
  return hounds;
}

FH_HD size_t entry_place(const Position& position) {
  size_t set = 0;
  Bitboard hounds = position.hounds();
  for (int k = 1; hounds != 0; ++k)
    set += ways_to_choose().of[index(take_first_square(hounds)) / 2][k];
  return (set * 2 + index(position.side())) * kDarkCount + index(position.fox()) / 2;
}

// Losses are complemented, so that one in no plies differs from such a win.
FH_HD Score stored_score(const int8_t* entries, const Position& position) {
  const int8_t entry = entries[entry_place(position)];
  return entry >= 0 ? win_in(entry) : loss_in(~entry);
}

FH_HD Score score_of_move(const int8_t* entries, const Position& position, Move move) {
  return -seen_from_earlier(stored_score(entries, after(position, move)), 1);
}

struct BestMove {
  Move move;
  Score score;
};

FH_HD BestMove best_move(const int8_t* entries, const Position& position) {
  BestMove best{Move::kNone, score_of(position.outcome_without_moves(), 0)};
  position.for_each_move([&](Move move) {
    const Score score = score_of_move(entries, position, move);
    if (best.move == Move::kNone || score > best.score) best = {move, score};
  });
  return best;
}

// Every set that a hound's move leads to is solved already.
FH_HD void solve_hound_set(int8_t* entries, Bitboard pack) {
  for (int side = index(kHounds); side >= index(kFox); --side) {
    for (Bitboard free = kDarkSquares & ~pack; free != 0;) {
      const Position position(take_first_square(free), pack, Side(side));
      const Score best = best_move(entries, position).score;
      entries[entry_place(position)] =
          static_cast<int8_t>(is_win(best) ? plies_to_end(best) : ~plies_to_end(best));
    }
  }
}

}  // namespace foxhound::fox_and_hounds
