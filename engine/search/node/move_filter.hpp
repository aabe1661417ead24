// Applies the rules of selectivity.hpp to each move that a node's picker hands out.
#pragma once

#include "engine/search/node/selectivity.hpp"

namespace foxhound {

template <class Walk>
class MoveFilter {
 public:
  // `lmr_discount` comes off every reduction, in 1/1024 plies.
  FH_HD MoveFilter(Walk& walk, History history, Tuned tuned, int lmr_discount)
      : walk_(walk), history_(history), tuned_(tuned), lmr_discount_(lmr_discount) {}

  // Whether the move is worth a search, and if so how much it is reduced. A refusal may tell the
  // picker to skip more moves.
  FH_HD bool passes(RankedMove ranked, const MoveFacts& facts, int& reduction) {
    const int threshold = node().phase == Phase::kQuiescence
                              ? qsearch_threshold(ranked, facts)
                              : main_threshold(ranked, facts, reduction);
    if (threshold == kNoExchange) return false;
    if constexpr (HasNoisyMoves<G>) {
      if (threshold != selectivity::kAnyExchange &&
          !(threshold <= 0 && is_out_of_reach(ranked.move())) &&
          !board().exchange_gains(ranked.move(), threshold)) {
        // A noisy move that loses its exchange comes again, after the quiet ones.
        if (rarely(ranked.band() == RankedMove::kNoisy && node().phase != Phase::kQuiescence))
          node().picker.template demote<Lanes>(walk_.stack().moves);
        return false;
      }
    }
    return true;
  }

 private:
  using G = typename Walk::State;
  using Lanes = typename Walk::Lanes;

  static constexpr int kNoExchange = -selectivity::kAnyExchange;

  FH_HD Frame& node() { return walk_.node(); }
  FH_HD auto& board() { return walk_.board(); }

  FH_HD int noisy_history(const MoveFacts& facts) {
    return history_.counters()[History::noisy_counter(facts)];
  }

  // Whether the move surely starts no exchange.
  FH_HD bool is_out_of_reach([[maybe_unused]] Move move) {
    if constexpr (HasThreats<G>)
      return node().wants_quiet_moves() && G::pressure(move, {}, walk_.here().threats).kind == 0;
    return false;
  }

  // These two give what the move must gain in its exchange. Until some move avoids a loss they
  // prune none, as that could make a false mate.
  FH_HD int qsearch_threshold(RankedMove ranked, const MoveFacts& facts) {
    Frame& node = this->node();
    if (is_proven_loss(node.best)) return selectivity::kAnyExchange;
    if (ranked.band() == RankedMove::kQuiet || node.move_count >= tuned_.qsearch_moves()) {
      node.set(Frame::kPickerIsDone, true);
      return kNoExchange;
    }
    const int threshold = selectivity::qsearch_threshold(node, noisy_history(facts), tuned_);
    return threshold > 0 && gives_check(board(), ranked.move()) ? 0 : threshold;
  }

  // Also sets the move's reduction.
  FH_HD int main_threshold(RankedMove ranked, const MoveFacts& facts, int& reduction) {
    Frame& node = this->node();
    if (ranked.band() == RankedMove::kTableMove) return selectivity::kAnyExchange;
    const bool checks = gives_check(board(), ranked.move());
    const int history =
        facts.noisy ? noisy_history(facts) : ranked.merit() - (checks ? tuned_.check_bonus() : 0);
    const int lag = ranked.band() == RankedMove::kQuiet ? lag_of(ranked) : 0;
    auto move = selectivity::candidate(node, ranked.band(), checks, history, lag, tuned_);
    move.base_reduction -= lmr_discount_;
    int threshold = selectivity::kAnyExchange;
    if (ranked.band() == RankedMove::kNoisy) {
      threshold = -history * tuned_.see_good_noisy_history() / 1024;
    } else if (!is_proven_loss(node.best) && walk_.ply() > 0) {
      if (move.is_quiet() ? selectivity::skips_quiet_moves(node, move, tuned_)
                          : selectivity::is_futile_sacrifice(node, move, tuned_)) {
        if (move.is_quiet()) node.picker.skip_quiet_moves();
        return kNoExchange;
      }
      threshold = selectivity::see_threshold(node, move, tuned_);
    }
    if (node.move_count > 0 && node.depth > Depth(2)) {
      const Ply* here = &walk_.here();
      reduction = selectivity::lmr(node, move, enters_threat(ranked.move()), here->correction,
                                   here[1].cutoffs, tuned_);
    }
    return threshold;
  }

  FH_HD int lag_of(RankedMove quiet) {
    if (!node().has(Frame::kHasTopMerit)) {
      node().set(Frame::kHasTopMerit, true);
      Lanes::once([&] { walk_.here().top_merit = quiet.merit(); });
    }
    return lesser(walk_.here().top_merit - quiet.merit(), tuned_.lag_limit());
  }

  FH_HD bool enters_threat([[maybe_unused]] Move move) {
    if constexpr (HasThreats<G> && HasNoisyMoves<G>)
      return G::pressure(move, {}, walk_.here().threats).kind % 2 != 0;
    return false;
  }

  Walk& walk_;
  History history_;
  Tuned tuned_;
  int lmr_discount_;
};

}  // namespace foxhound
