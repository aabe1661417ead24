// The CPU search's chess board and policy for Isa::kVbmi2. They give the plain ones' results.
#pragma once

#ifdef __x86_64__
#include "engine/core/wide_lane.hpp"
#include "engine/games/chess/wide_moves.hpp"
#include "engine/search/node/worker_of.hpp"
#include "eval/chess/evaluator.hpp"

namespace foxhound::chess::wide {

class Priors : public MovePriors {
 public:
  FH_TARGET_VBMI2 explicit Priors(const MovePriors& priors) : MovePriors(priors) {
    const __m256i low = _mm512_cvtepi16_epi8(_mm512_loadu_si512(units_));
    const __m256i high = _mm512_cvtepi16_epi8(_mm512_loadu_si512(units_ + Policy::kUnits / 2));
    _mm512_storeu_si512(bytes_, _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1));
  }

  // Fills the whole vector.
  FH_TARGET_VBMI2 void find_logits(const uint32_t* rows, int /*count*/, int* logits) const {
    const __m512i zero = _mm512_setzero_si512();
    if (policy_ == nullptr) return _mm512_storeu_si512(logits, zero);
    // One factor must be unsigned, so the weights are raised by 128.
    const __m512i lift = _mm512_set1_epi8(-128);
    const __m512i units = _mm512_loadu_si512(bytes_);
    const __m512i start = _mm512_sub_epi32(zero, _mm512_dpbusd_epi32(zero, lift, units));
    __m512i sums[WideLane::kVector];
    FH_UNROLL_ON_HOST
    for (int i = 0; i < WideLane::kVector; ++i) {
      const __m512i weights = _mm512_add_epi8(_mm512_loadu_si512(leaving(rows[i])),
                                              _mm512_loadu_si512(entering(rows[i])));
      sums[i] = _mm512_dpbusd_epi32(start, weights ^ lift, units);
    }
    // Adding neighbours four times leaves each move's sum in its own lane.
    const __m512i evens =
        _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    const __m512i odds = evens | _mm512_set1_epi32(1);
    FH_UNROLL_ON_HOST
    for (int left = WideLane::kVector / 2; left > 0; left /= 2) {
      FH_UNROLL_ON_HOST
      for (int i = 0; i < left; ++i) {
        sums[i] = _mm512_add_epi32(_mm512_permutex2var_epi32(sums[2 * i], evens, sums[2 * i + 1]),
                                   _mm512_permutex2var_epi32(sums[2 * i], odds, sums[2 * i + 1]));
      }
    }
    _mm512_storeu_si512(logits, sums[0]);
  }

 private:
  alignas(64) int8_t bytes_[Policy::kUnits];
};

class Board : public CpuBoard<Position, Evaluator> {
 public:
  using Lanes = WideLane;

  struct Memory {
    Moves moves[kMaxPly + 1];
  };

  Board(CpuBoard board, Memory& memory, int ply) : CpuBoard(board), moves_(memory.moves + ply) {}

  void push(Move move) {
    Moves::play(state_[0], move, state_[1]);
    ++state_;
    ++moves_;
  }

  void pop() {
    --state_;
    --moves_;
  }

  void prepare_moves() const { moves_->prepare(state()); }
  uint64_t threats() const { return moves_->threats(); }
  bool is_legal(Move move) const { return moves_->is_legal(state(), move); }
  int generate(MoveSet set, uint32_t* moves) const { return moves_->list(state(), set, moves); }
  Priors priors() const { return Priors(CpuBoard::priors()); }

  void find_slots(const uint32_t* moves, int count, const Position::CheckSquares& checks,
                  int* slots, int* gives_check) const {
    Moves::find_slots(state(), moves, count, checks, slots, gives_check);
  }

 private:
  Moves* moves_;
};

}  // namespace foxhound::chess::wide
#endif
