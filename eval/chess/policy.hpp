// The policy: a small net, 768 → 64 → moves, that says how likely each quiet move is to be the
// best. docs/training.md gives the arithmetic.
#pragma once

#include "engine/games/chess/chess.hpp"

namespace foxhound::chess {

struct alignas(64) Policy {
  static constexpr int kUnits = 64;
  static constexpr int kRows = 768;
  static constexpr int kActivationOne = 127;
  static constexpr int kMoveWeightOne = 32;
  static constexpr int kMostMoveWeight = 63;  // So that the sum of two fits a byte.

  // The mover sees its own men as White's, and its king on files a to d.
  class View {
   public:
    FH_HD View(Side mover, Square king)
        : flip_((mover == kWhite ? 0 : 64 | 56) | (file_of(king) >= 4 ? 7 : 0)) {}

    FH_HD uint32_t man(uint32_t placement) const { return placement ^ flip_; }

    // Every mover is White, which frees that bit to say whether the square is attacked.
    FH_HD uint32_t leaving(Move move, MoveFacts facts, Pressure pressure) const {
      return man((facts.slot & ~63) | index(from_of(move))) + (pressure.kind & 2) * 32;
    }
    FH_HD uint32_t entering(MoveFacts facts, Pressure pressure) const {
      return man(facts.slot) + (pressure.kind & 1) * 64;
    }

   private:
    uint32_t flip_;
  };

  int16_t men[kRows][kUnits];
  int8_t leaving[kRows][kUnits];
  int8_t entering[kRows][kUnits];
};

// The policy's opinion of one position's moves, on the CPU.
class MovePriors {
 public:
  // With no policy, or in check, it has none.
  MovePriors(const Policy* policy, const Position& position)
      : policy_(position.in_check() ? nullptr : policy),
        view_(position.side(), position.king(position.side())) {
    if (policy_ == nullptr) return;
    for (Bitboard men = position.occupied(); men != 0;) {
      const Square square = take_first_square(men);
      const int16_t* row = policy_->men[view_.man(placement(position.piece_on(square), square))];
      for (int i = 0; i < Policy::kUnits; ++i) units_[i] = static_cast<int16_t>(units_[i] + row[i]);
    }
    for (int16_t& unit : units_)
      unit = clamped<int16_t>(unit, -Policy::kActivationOne, Policy::kActivationOne);
  }

  // A move's two rows in one word, which can be found for many moves at once.
  uint32_t rows_of(Move move, MoveFacts facts, Pressure pressure) const {
    return view_.leaving(move, facts, pressure) << 16 | view_.entering(facts, pressure);
  }

  int logit(Move move, MoveFacts facts, Pressure pressure) const {
    return logit(rows_of(move, facts, pressure));
  }

  void find_logits(const uint32_t* rows, int count, int* logits) const {
    for (int i = 0; i < count; ++i) logits[i] = logit(rows[i]);
  }

 protected:
  const int8_t* leaving(uint32_t rows) const { return policy_->leaving[rows >> 16]; }
  const int8_t* entering(uint32_t rows) const { return policy_->entering[rows & 0xFFFF]; }

  alignas(64) int16_t units_[Policy::kUnits] = {};
  const Policy* policy_;

 private:
  int logit(uint32_t rows) const {
    if (policy_ == nullptr) return 0;
    int sum = 0;
    for (int i = 0; i < Policy::kUnits; ++i)
      sum += static_cast<int8_t>(leaving(rows)[i] + entering(rows)[i]) * units_[i];
    return sum;
  }

  Policy::View view_;
};

}  // namespace foxhound::chess
