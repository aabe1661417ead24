// A search's view of any game: a stack of its positions.
#pragma once

#include "engine/core/game.hpp"
#include "engine/core/lanes.hpp"
#include "engine/core/square.hpp"

namespace foxhound {

// An evaluator is either a function of the position, or an object that updates what it computed
// earlier on the line: `evaluate(the line's positions, ply)`.
template <class Evaluator, class G>
concept StatelessEvaluator = requires(const G state) {
  { Evaluator::evaluate(state) } -> std::same_as<Score>;
};

// The board policy that the searches are written against. A board is a short-lived cursor over
// its Memory. A warp evaluates each position before it makes a move from it.
template <Game G, class Evaluator, class LanePolicy, int kPlies>
class ListBoard {
 public:
  using State = G;
  using Lanes = LanePolicy;

  struct Memory {
    G states[kPlies + 1];
  };

  FH_HD static void load(Memory& memory, const G& root) {
    Lanes::once([&] { memory.states[0] = root; });
  }

  FH_HD ListBoard(Memory& memory, Evaluator* evaluator, int ply)
      : state_(memory.states + ply), evaluator_(evaluator) {}

  FH_HD void push(Move move) {
    Lanes::once([&] {
      state_[1] = state_[0];
      state_[1].play(move);
    });
    ++state_;
  }

  FH_HD void pop() { --state_; }

  FH_HD Side side() const { return state_->side(); }
  FH_HD uint64_t key() const { return state_->key(); }
  FH_HD bool in_check() const { return foxhound::in_check(*state_); }
  FH_HD Outcome outcome_without_moves() const { return state_->outcome_without_moves(); }
  FH_HD MoveFacts facts(Move move) const { return state_->facts(move); }

  FH_HD Score evaluate([[maybe_unused]] int ply) const {
    if constexpr (StatelessEvaluator<Evaluator, G>) {
      return Evaluator::evaluate(*state_);
    } else {
      return evaluator_->evaluate(state_ - ply, ply);
    }
  }

  // If the evaluator has a policy: an object whose `logit(move, facts, pressure)` is the
  // logarithm of a quiet move's chance to be the best, in about 4096ths, with zero for a usual
  // move.
  FH_HD auto priors() const requires requires(const Evaluator evaluator, const G state) {
    evaluator.priors(state);
  }
  { return evaluator_->priors(*state_); }

  // Call once at a node, before has_moves, is_legal, generate or threats.
  FH_HD void prepare_moves() const {}
  FH_HD bool has_moves() const { return count_moves(*state_) > 0; }
  FH_HD bool is_legal(Move move) const { return foxhound::is_legal(*state_, move); }

  // Writes the codes of the noisy or the quiet moves in any order, and returns their number.
  // `moves` has room for kMaxSearchedMoves.
  FH_HD int generate(MoveSet set, uint32_t* moves) const {
    int count = 0;
    if constexpr (HasNoisyMoves<G>) {
      if (set == MoveSet::kNoisy) {
        state_->template for_each_move<MoveSet::kNoisy>(Writer<2>{moves, count});
      } else {
        state_->template for_each_move<MoveSet::kQuiet>(Writer<4>{moves, count});
      }
    } else if (set == MoveSet::kQuiet) {
      state_->for_each_move(Writer<4>{moves, count});
    }
    return count;
  }

  // Each of these exists only if the game has the hook.
  FH_HD bool exchange_gains(Move move, int threshold) const {
    return state_->exchange_gains(move, threshold);
  }
  FH_HD bool null_move_is_sound() const { return state_->null_move_is_sound(); }
  FH_HD int reversible_plies() const { return state_->reversible_plies(); }
  FH_HD bool is_drawn_by_rule() const { return state_->is_drawn_by_rule(); }
  FH_HD uint64_t threats() const { return state_->threats(); }
  FH_HD Move forced_move() const { return state_->forced_move(); }
  FH_HD uint64_t structure_keys() const { return state_->structure_keys(); }
  FH_HD bool gives_check(Move move) const { return state_->gives_check(move); }
  FH_HD auto check_squares() const { return state_->check_squares(); }
  FH_HD bool can_return_to(int plies_up) const { return state_->can_return_to(state_[-plies_up]); }

  // Fills a vector of each from `count` moves, with valid junk after them. `checks` are
  // check_squares().
  template <class Checks>
  FH_HD void find_slots(const uint32_t* moves, int count, const Checks& checks, int* slots,
                        int* gives_check) const {
    Lanes::zero(slots, Lanes::kVector * sizeof *slots);
    Lanes::zero(gives_check, Lanes::kVector * sizeof *gives_check);
    for (int i = 0; i < count; ++i) {
      slots[i] = facts(Move(moves[i])).slot;
      gives_check[i] = checks.has(slots[i]);
    }
  }

 protected:
  FH_HD const G& state() const { return *state_; }

  G* state_;

 private:
  template <int kBatch>
  struct Writer {
    uint32_t* moves;
    int& count;

    FH_HD void operator()(Move move) const {
      Lanes::once([&] { moves[count] = code(move); });
      ++count;
    }

    // Writes whole batches, with junk past the end, as a branch for each move would mispredict.
    template <class MoveTo>
    FH_HD void add_each(Bitboard targets, MoveTo move_to) const {
      uint32_t* next = moves + count;
      count += count_bits(targets);
      do {
        for (int i = 0; i < kBatch; ++i, ++next, targets &= targets - 1) {
          Lanes::once([&] { *next = code(move_to(first_square(targets | bit(Square(63))))); });
        }
      } while (targets != 0);
    }
  };

  Evaluator* evaluator_;
};

}  // namespace foxhound
