// Principal variation search with quiescence, as small steps over an explicit stack. The CPU and
// the GPU run this same code, so a depth means the same on both.
#pragma once

#include "engine/search/node/abdada.hpp"
#include "engine/search/node/learning.hpp"
#include "engine/search/node/walk.hpp"

namespace foxhound {

// `Port` connects the search to its surroundings:
//   request(key), then reply(key)   a table lookup, with other work between the two
//   store(key, entry)
//   before_node()                   optional
//   used(entry)                     the entry gave a cut-off or a move
//   allows_root_move(move), allows_all_root_moves(), finished_root_move(move, budget left)
//   kHasTeams, and if so puts_off_at(depth), claim(key, move), release(key, move) and
//   random_below(n, salt)
template <class Board, class Stack, class Port>
class Pvs {
 public:
  FH_HD Pvs(Board board, Stack& stack, Port port, History history, Tuned tuned, Selectivity limits)
      : walk_(board, stack), port_(port), history_(history), tuned_(tuned), limits_(limits) {}

  // Searches from the stack's cursor until the root is done (true; its value is in the cursor) or
  // `budget` nodes have been entered. The root is not counted.
  FH_HD bool run(int& budget) {
    budget_ = budget;
    value_ = walk_.stack().cursor.value;
    Step step = walk_.stack().cursor.is_returning ? Step::kReturn : Step::kEnter;
    FH_NO_UNROLL
    for (;;) {
      if (step == Step::kEnter) {
        if (rarely(budget_ <= 0)) break;
        step = enter();
      }
      if (step == Step::kReturn) {
        if (rarely(walk_.ply() == 0)) break;
        walk_.ascend();
        step = after_probe(-value_);
      }
      if (step == Step::kOpen) step = open();
      if (step == Step::kNextMove) step = next_move();
      if (step == Step::kClose) step = close();
      if (step == Step::kDescend) step = descend();
    }
    walk_.pause(step == Step::kReturn, value_);
    budget = budget_;
    return step == Step::kReturn;
  }

 private:
  using G = typename Board::State;
  using Lanes = typename Board::Lanes;

  enum class Step { kEnter, kOpen, kNextMove, kDescend, kClose, kReturn };

  FH_HD Frame& node() { return walk_.node(); }
  FH_HD Board& board() { return walk_.board(); }
  FH_HD bool prunes() const { return kStyleOf<G>.prunes && limits_.pruning; }

  FH_HD bool is_probcut(Phase phase) const {
    return selectivity::uses_probcut(tuned_) && phase == Phase::kProbCut;
  }

  FH_HD Step leave_with(Score value) {
    value_ = value;
    return Step::kReturn;
  }

  // Decides whether the node needs a move loop at all.
  FH_HD Step enter() {
    Frame& node = this->node();
    const int ply = walk_.ply();
    node.key = board().key();
    if (node.has(Frame::kPv)) walk_.clear_line();
    if (ply > 0) {
      if (walk_.is_repetition()) return leave_with(Score::kDraw);
      // No line from here can beat a win already found nearer the root.
      if (rarely(node.window.alpha >= win_in(ply))) return leave_with(win_in(ply));
      if (rarely(node.window.beta <= loss_in(ply))) return leave_with(loss_in(ply));
    }
    const bool is_drawn = ply > 0 && walk_.is_drawn_by_rule();
    if (!is_drawn && walk_.is_solved(value_)) return Step::kReturn;
    const bool is_horizon =
        walk_.is_out_of_room() ||
        plies(node.depth) <= (limits_.pruning ? -kStyleOf<G>.quiescence_plies : 0);
    if (!is_drawn && !is_horizon) port_.request(node.key);

    // This work hides the lookup's latency.
    const bool in_check = board().in_check();
    const Score evaluation = board().evaluate(ply);
    if (rarely(is_drawn || is_horizon))
      return leave_with(walk_.unless_finished(is_drawn ? Score::kDraw : evaluation));
    node.set(Frame::kInCheck, in_check);
    node.evaluation =
        in_check ? -Score::kInfinite : corrected(evaluation, board(), history_, tuned_);
    if (in_check && prunes() && ply > 0 && node.depth > Depth::kZero) {
      node.depth = lesser(node.depth + tuned_.use_check_extension(), Depth::kMax);
    }

    node.entry = port_.reply(node.key);
    node.set(Frame::kWasPv, node.has(Frame::kPv) || node.entry.was_pv());
    Score estimate = node.evaluation;
    if (node.entry.exists()) {
      const Score stored = seen_from_earlier(node.entry.score(), ply);
      if (table_settles(stored)) {
        port_.used(node.entry);
        return leave_with(stored);
      }
      if (!is_decisive(stored) &&
          includes(node.entry.bound(), stored > estimate ? Bound::kLower : Bound::kUpper)) {
        estimate = stored;
      }
    }
    return node.depth <= Depth::kZero ? enter_quiescence(estimate) : enter_main(estimate);
  }

  FH_HD bool table_settles(Score stored) {
    const Frame& node = this->node();
    if constexpr (HasDrawRules<G>) {
      // Entries do not know the clock, so near a draw by it they mislead.
      if (board().reversible_plies() >= 90) return false;
    }
    // A deeper result is better, but it is not this depth's minimax value.
    const bool is_deep_enough =
        limits_.pruning ? node.entry.depth() >= node.depth : node.entry.depth() == node.depth;
    const bool may_settle = !node.has(Frame::kPv) || (Port::kHasTeams && limits_.table_settles_pv);
    return is_deep_enough && may_settle && walk_.ply() > 0 &&
           settles(stored, node.entry.bound(), node.window);
  }

  FH_HD Step enter_quiescence(Score estimate) {
    Frame& node = this->node();
    node.phase = Phase::kQuiescence;
    node.best = -Score::kInfinite;
    if (!node.has(Frame::kInCheck)) {
      if (!HasNoisyMoves<G> || estimate >= node.window.beta) return leave_with(estimate);
      node.best = estimate;
      node.window.alpha = greater(node.window.alpha, estimate);
    }
    return Step::kOpen;
  }

  FH_HD Step enter_main(Score estimate) {
    Frame& node = this->node();
    node.phase = Phase::kMain;
    node.set(Frame::kImproving,
             tuned_.use_improving() != 0 && node.evaluation > walk_.above(2).evaluation);
    if (!prunes() || node.has(Frame::kPv | Frame::kInCheck) || walk_.ply() == 0 ||
        is_decisive(node.window.beta)) {
      return Step::kOpen;
    }
    if (selectivity::is_far_above_beta(node, estimate, tuned_)) {
      return leave_with(node.window.beta + (estimate - node.window.beta) / 2);
    }
    if constexpr (HasNullMove<G>) {
      if (rarely(selectivity::tries_null_move(node, estimate, tuned_)) &&
          walk_.above(1).move != Move::kNull && board().null_move_is_sound()) {
        node.move = Move::kNull;
        node.slot = History::kNoSlot;

        clear_child_killer();
        return probe(Probe::kNullMove, selectivity::null_move_depth(node, estimate, tuned_));
      }
    }
    return Step::kOpen;
  }

  FH_HD Step after_null_move(Score score) {
    if (score < node().window.beta) return Step::kOpen;
    // A win found after passing is no proof.
    return leave_with(is_win(score) ? node().window.beta : score);
  }

  // Begins the node's first move loop.
  FH_HD Step open() {
    Frame& node = this->node();
    board().prepare_moves();
    clear_child_killer();
    if (wants_quiet_moves()) note_threats();
    const Move first = walk_.ply() == 0 ? walk_.stack().first_root_move : Move::kNone;
    const Move table_move = first != Move::kNone ? first : node.entry.move();
    const bool is_usable = table_move != Move::kNone && board().is_legal(table_move);
    if (is_usable && first == Move::kNone) port_.used(node.entry);
    node.entry = node.entry.with_move(is_usable ? table_move : Move::kNone);

    if (!rarely(selectivity::is_deep(node, tuned_) && prunes() && walk_.ply() > 0))
      return start_loop();

    if (selectivity::reduces_unknown_node(node, tuned_)) node.depth = node.depth - 1;
    if (HasNoisyMoves<G> && selectivity::tries_probcut(node, tuned_)) {
      return start_trial(Phase::kProbCut, node.window.beta + tuned_.probcut_margin(),
                         node.depth - selectivity::kProbCutReduction);
    }
    return open_after_probcut();
  }

  FH_HD void note_threats() {
    if constexpr (HasThreats<G>) {
      const uint64_t threats = tuned_.use_threats() != 0 ? board().threats() : 0;
      Lanes::once([&] { walk_.here().threats = threats; });
    }
  }

  FH_HD void clear_child_killer() {
    Ply* child = &walk_.here() + 1;
    Lanes::once([&] { child->killer = Move::kNone; });
  }

  FH_HD Step open_after_probcut() {
    const Frame& node = this->node();
    if (node.entry.move() != Move::kNone && selectivity::tries_singular(node, tuned_) &&
        walk_.ply() < walk_.ply_limit() * 3 / 4) {
      return start_trial(Phase::kSingular, selectivity::singular_beta(node, tuned_),
                         Depth((plies(node.depth) - 1) / 2));
    }
    return start_loop();
  }

  // Runs the move loop with a null window under `beta`, then returns to the node's own.
  FH_HD Step start_trial(Phase phase, Score beta, Depth depth) {
    Frame& node = this->node();
    Lanes::once([&] {
      walk_.here().saved_window = node.window;
      walk_.here().saved_depth = node.depth;
    });
    node.phase = phase;
    node.window = {beta - 1, beta};
    node.depth = depth;
    return start_loop();
  }

  FH_HD Step after_trial() {
    Frame& node = this->node();
    const Phase phase = node.phase;
    const Score target = node.window.beta;
    if (is_probcut(phase) && node.best >= target) {
      store(Bound::kLower);
      return leave_with(is_win(node.best) ? node.best : node.best - tuned_.probcut_margin());
    }
    node.phase = Phase::kMain;
    node.window = walk_.here().saved_window;
    node.depth = walk_.here().saved_depth;
    if (is_probcut(phase)) return open_after_probcut();
    // Two moves beat beta, so the node very probably does.
    if (node.best >= target && target >= node.window.beta && !node.has(Frame::kPv))
      return leave_with(target);
    return start_loop(selectivity::singular_extension(node, node.best, target, tuned_));
  }

  FH_HD bool wants_quiet_moves() {
    return node().phase == Phase::kQuiescence ? node().has(Frame::kInCheck)
                                              : !is_probcut(node().phase);
  }

  FH_HD Step start_loop(int table_move_extension = 0) {
    Frame& node = this->node();
    if (node.phase != Phase::kQuiescence) node.best = -Score::kInfinite;
    node.best_move = Move::kNone;
    node.move_count = 0;
    node.tried_count = 0;
    node.put_off_count = 0;
    node.flags &= ~(Frame::kBestIsNoisy | Frame::kPickerIsDone);
    node.set(Frame::kTableMoveIsNext,
             node.entry.move() != Move::kNone && node.phase != Phase::kSingular);
    node.picker.start(wants_quiet_moves());
    if (prunes()) walk_.keep_to_forced_move();
    node.child_depth = node.depth - 1 + table_move_extension;
    return Step::kNextMove;
  }

  // Finds the next move that is worth a search.
  FH_HD Step next_move() {
    Frame& node = this->node();
    FH_NO_UNROLL
    while (!node.has(Frame::kPickerIsDone)) {
      const bool is_table_move = node.has(Frame::kTableMoveIsNext);
      node.set(Frame::kTableMoveIsNext, false);
      const RankedMove ranked = is_table_move ? RankedMove(code(node.entry.move())) : pick();
      if (ranked.key() == 0) break;
      const Move move = ranked.move();
      if (walk_.ply() == 0 && !port_.allows_root_move(move)) continue;
      const MoveFacts facts = board().facts(move);
      if (!facts.noisy && !wants_quiet_moves()) continue;

      int reduction = 0;
      if (prunes() && !survives_pruning(ranked, reduction)) continue;
      ++node.move_count;
      if (limits_.width != 0 && node.move_count >= limits_.width && node.phase == Phase::kMain) {
        node.set(Frame::kPickerIsDone, true);
      }
      if (puts_off(move, reduction)) continue;
      return try_move(move, facts, reduction, node.move_count == 1);
    }
    return take_up_put_off_move();
  }

  FH_HD RankedMove pick() {
    return node().picker.next(board(), walk_.stack().moves, [&] {
      return MoveHints{history_,
                       tuned_,
                       node().entry.move(),
                       walk_.here().killer,
                       walk_.above(1).slot,
                       walk_.above(2).slot,
                       walk_.here().threats};
    });
  }

  // Also sets the move's reduction. A noisy move that loses its exchange comes again later.
  FH_HD bool survives_pruning(RankedMove ranked, int& reduction) {
    Frame& node = this->node();
    const bool is_quiet = ranked.band() == RankedMove::kQuiet;
    // Until some move avoids a loss, pruning could make a false mate.
    const bool may_prune = !is_loss(node.best) && walk_.ply() > 0;
    int threshold = selectivity::kAnyExchange;
    bool demotes = false;
    if (node.phase == Phase::kQuiescence) {
      if (!is_loss(node.best)) {
        if (is_quiet) {
          node.set(Frame::kPickerIsDone, true);
          return false;
        }
        threshold = selectivity::quiescence_threshold(node, tuned_);
      }
    } else if (is_probcut(node.phase)) {
      threshold = node.window.beta - node.evaluation;
    } else {
      const int base = selectivity::base_reduction(node.depth, node.move_count + 1, tuned_);
      if (node.move_count > 0)
        reduction = selectivity::late_move_reduction(node, base, ranked, tuned_);
      if (ranked.band() == RankedMove::kNoisy) {
        threshold = 0;
        demotes = true;
      } else if (may_prune) {
        const int reduced_depth =
            greater(plies(node.depth) - 1 - base / selectivity::kPlyFraction, 0);
        if (is_quiet && selectivity::abandons_quiet_moves(node, reduced_depth, ranked, tuned_)) {
          node.picker.skip_quiet_moves();
          return false;
        }
        threshold = selectivity::exchange_threshold(node, reduced_depth, is_quiet, tuned_);
      }
    }
    if constexpr (HasNoisyMoves<G>) {
      if (threshold != selectivity::kAnyExchange &&
          !board().exchange_gains(ranked.move(), threshold)) {
        if (rarely(demotes)) node.picker.template demote<Lanes>(walk_.stack().moves);
        return false;
      }
    }
    return true;
  }

  FH_HD bool puts_off([[maybe_unused]] Move move, [[maybe_unused]] int reduction) {
    if constexpr (Port::kHasTeams) {
      if (!rarely(port_.puts_off_at(node().depth))) return false;
      const bool may_pass_first =
          limits_.pruning && passes_first_move(node(), port_, tuned_, node().key + budget_);
      return put_off(walk_, port_, move, reduction, may_pass_first);
    }
    return false;
  }

  FH_HD Step take_up_put_off_move() {
    if constexpr (Port::kHasTeams) {
      if (!rarely(node().put_off_count != 0)) return Step::kClose;
      node().set(Frame::kPickerIsDone, true);
      const PutOffMove next = take_put_off_move(walk_, port_, node().key + budget_);
      if (next.is_first()) node().child_depth = next.first_depth();
      return try_move(next.move, board().facts(next.move), next.reduction, next.is_first());
    }
    return Step::kClose;
  }

  FH_HD Step try_move(Move move, MoveFacts facts, int reduction, bool is_first) {
    Frame& node = this->node();
    node.move = move;
    node.slot = facts.slot;
    node.set(Frame::kMoveIsNoisy, facts.noisy);
    if (!is_first) node.child_depth = node.depth - 1;
    if (node.phase == Phase::kQuiescence) return probe(Probe::kFinal, node.child_depth);
    // Quiescence first: it refutes most of these cheaply.
    if (is_probcut(node.phase)) return probe(Probe::kReduced, Depth::kZero);

    node.tried_count = lesser(node.tried_count + 1, int{Ply::kMostTried});
    const int counter = facts.noisy ? History::noisy_counter(facts)
                                    : History::quiet_counter(
                                          facts, pressure_on<G>(move, facts, walk_.here().threats));
    Lanes::once([&] { walk_.here().tried[node.tried_count - 1] = static_cast<uint16_t>(counter); });
    if (is_first) return probe(Probe::kFinal, lesser(node.child_depth, Depth::kMax));
    const Depth reduced = greater(node.child_depth - reduction, Depth(1));
    return reduced < node.child_depth ? probe(Probe::kReduced, reduced)
                                      : probe(Probe::kScout, node.child_depth);
  }

  FH_HD Step probe(Probe kind, Depth depth) {
    node().probe = kind;
    probe_depth_ = node().phase == Phase::kQuiescence ? depth : greater(depth, Depth::kZero);
    return Step::kDescend;
  }

  FH_HD bool searches_pv() { return node().has(Frame::kPv) && node().phase != Phase::kSingular; }

  FH_HD Step descend() {
    if constexpr (requires { port_.before_node(); }) port_.before_node();
    const Frame& parent = node();
    const bool is_full_window = parent.probe == Probe::kFinal;
    const Window window{is_full_window ? -parent.window.beta : -parent.window.alpha - 1,
                        -parent.window.alpha};
    uint32_t flags = 0;
    if (is_full_window && searches_pv()) {
      flags = Frame::kPv;
    } else if (parent.probe == Probe::kReduced ||
               (parent.probe != Probe::kNullMove && !parent.has(Frame::kExpectsCut))) {
      flags = Frame::kExpectsCut;
    }
    const int double_extensions = parent.double_extensions + (probe_depth_ > parent.depth ? 1 : 0);
    walk_.descend();
    --budget_;
    Frame& child = node();
    child.window = window;
    child.depth = probe_depth_;
    child.flags = flags;
    child.double_extensions = double_extensions;
    return Step::kEnter;
  }

  // A child has returned: search it again more fully, or take its score.
  FH_HD Step after_probe(Score score) {
    Frame& node = this->node();
    if (rarely(node.probe == Probe::kNullMove)) return after_null_move(score);
    if (score > node.window.alpha) {
      if (rarely(node.probe == Probe::kReduced)) {
        if (!is_probcut(node.phase) && walk_.ply() > 0) {
          node.child_depth = node.child_depth + selectivity::verification_adjustment(node, score);
        }
        return probe(Probe::kScout, node.child_depth);
      }
      if (node.probe == Probe::kScout && searches_pv())
        return probe(Probe::kFinal, node.child_depth);
    }
    return after_child(score);
  }

  FH_HD Step after_child(Score score) {
    Frame& node = this->node();
    if constexpr (Port::kHasTeams) {
      if (rarely(node.has(Frame::kHoldsClaim))) port_.release(node.key, node.move);
      node.set(Frame::kHoldsClaim, false);
    }
    if (walk_.ply() == 0) port_.finished_root_move(node.move, budget_);
    node.best = greater(node.best, score);
    if (score <= node.window.alpha) return Step::kNextMove;
    node.best_move = node.move;
    node.set(Frame::kBestIsNoisy, node.has(Frame::kMoveIsNoisy));
    if (rarely(searches_pv() || walk_.ply() == 0)) walk_.extend_line(score, searches_pv());
    if (score >= node.window.beta) return Step::kClose;
    node.window.alpha = score;
    return Step::kNextMove;
  }

  // The move loop has ended.
  FH_HD Step close() {
    Frame& node = this->node();
    if (rarely(node.phase >= Phase::kProbCut)) return after_trial();
    if (rarely(node.best == -Score::kInfinite)) return leave_with(walk_.score_without_moves());
    Bound bound = node.best >= node.window.beta ? Bound::kLower : Bound::kUpper;
    if (node.phase == Phase::kMain) {
      if (bound == Bound::kLower) {
        learn_from_cutoff(walk_, history_, tuned_);
      } else if (node.best_move != Move::kNone) {
        bound = Bound::kExact;
      }
      if (prunes()) learn_correction(node, bound, board(), history_);
    }
    // With some root moves left out, the value is not the position's.
    if (walk_.ply() > 0 || port_.allows_all_root_moves()) store(bound);
    return leave_with(node.best);
  }

  FH_HD void store(Bound bound) {
    const Frame& node = this->node();
    port_.store(node.key,
                TableEntry(node.key, node.best_move, seen_from_earlier(node.best, -walk_.ply()),
                           greater(node.depth, Depth::kZero), bound, node.has(Frame::kWasPv)));
  }

  Walk<Board, Stack> walk_;
  Port port_;
  History history_;
  Tuned tuned_;
  Selectivity limits_;
  int budget_ = 0;
  Score value_ = Score::kDraw;        // Of the node being left.
  Depth probe_depth_ = Depth::kZero;  // Of the child about to be entered.
};

}  // namespace foxhound
