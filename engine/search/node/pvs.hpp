// Principal variation search with quiescence, as small steps over an explicit stack. The CPU and
// the GPU run this same code, so a depth means the same on both.
#pragma once

#include "engine/search/node/abdada.hpp"
#include "engine/search/node/learning.hpp"
#include "engine/search/node/move_filter.hpp"
#include "engine/search/node/settled.hpp"
#include "engine/search/node/walk.hpp"

namespace foxhound {

// `Port` connects the search to its surroundings:
//   request(key), then reply(key)   a table lookup, with other work between the two
//   store(key, entry)
//   before_node()                   optional
//   is_closing()                    optional; the search should pause now
//   searched(stack, ply, score)     optional; the move at that ply has its score
//   used(entry)                     the entry gave a cut-off or a move
//   allows_root_move(move), allows_all_root_moves(), finished_root_move(move, budget left)
//   lmr_discount()                  comes off every reduction, in 1/1024 plies
//   kHasTeams, and if so member(), defers_at(depth), spread_eighths(), claim(c) and release(c)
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
        if (must_pause()) break;
        step = enter();
      }
      if (step == Step::kReturn) {
        if (rarely(walk_.ply() == 0)) break;
        walk_.ascend();
        step = after_probe(-value_);
      }
      if (step == Step::kOpen) step = open();
      if (step == Step::kStartLoop) step = start_loop();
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

  enum class Step { kEnter, kQuiesce, kOpen, kStartLoop, kNextMove, kDescend, kClose, kReturn };

  FH_HD Frame& node() { return walk_.node(); }
  FH_HD Board& board() { return walk_.board(); }
  FH_HD bool prunes() const { return kStyleOf<G>.prunes && limits_.pruning; }

  // The steps share one loop, so the compiler cannot see that what they hand on is soon dead. This
  // tells it, and frees a warp's registers.
  FH_HD void forget_handed_values() {
    if constexpr (Lanes::kIsWarp) {
      value_ = Score::kDraw;
      bonus_ = correction_ = extension_ = 0;
      probe_depth_ = Depth::kZero;
    }
  }

  FH_HD bool must_pause() const {
    if constexpr (requires { port_.is_closing(); }) {
      if (rarely(budget_ % 16 == 0) && port_.is_closing()) return true;
    }
    return rarely(budget_ <= 0);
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
    prefetch_corrections(walk_, history_);
    if (node.has(Frame::kPv)) walk_.clear_line();
    if (ply > 0) {
      if (walk_.is_repetition()) return leave_with(Score::kDraw);
      // Mate-distance pruning: no line from here can beat a win already found nearer the root.
      if (rarely(node.window.alpha >= win_in(ply))) return leave_with(win_in(ply));
      if (rarely(node.window.beta <= loss_in(ply))) return leave_with(loss_in(ply));
      if (node.window.beta <= Score::kDraw && prunes() && walk_.can_repeat())
        return leave_with(Score::kDraw);
    }
    const bool is_drawn = ply > 0 && walk_.is_drawn_by_rule();
    if (!is_drawn && walk_.is_solved(value_)) return Step::kReturn;
    const bool is_leaf = is_drawn || walk_.is_out_of_room() ||
                         plies(node.depth) <= (limits_.pruning ? -kStyleOf<G>.quiescence_plies : 0);
    if (!is_leaf) port_.request(node.key);
    node.set(Frame::kInCheck, board().in_check());

    // The wait for the table costs more than the evaluations that it would save.
    evaluate(is_leaf);
    if (!is_leaf && probe_table()) return Step::kReturn;
    if (rarely(is_leaf))
      return leave_with(walk_.unless_finished(is_drawn ? Score::kDraw : node.static_eval));

    Score estimate = node.static_eval;
    const Score stored = node.entry.score();
    if (!is_proven(stored) &&
        includes(node.entry.bound(), stored > estimate ? Bound::kLower : Bound::kUpper))
      estimate = stored;
    const Step step = node.depth <= Depth::kZero ? Step::kQuiesce : enter_main(estimate);
    return step == Step::kQuiesce ? enter_qsearch(estimate) : step;
  }

  FH_HD void evaluate(bool is_leaf) {
    Frame& node = this->node();
    const bool is_needed = is_leaf || !node.has(Frame::kInCheck);
    const Score raw = Lanes::kIsWarp || is_needed ? board().evaluate(walk_.ply()) : Score::kDraw;
    if constexpr (Lanes::kIsWarp) node.forget_move_loop();
    forget_handed_values();
    node.static_eval = is_needed ? raw : -Score::kInfinite;
    correction_ = 0;
    if (!is_needed || !prunes()) return;
    correction_ = correction_at(walk_, history_, tuned_);
    int value = points(raw);
    if (limits_.compresses_scores) value = selectivity::compressed(value, tuned_);
    if constexpr (HasDrawRules<G>) {
      const int clock = lesser(board().reversible_plies(), 100);
      value -= value * clock * tuned_.fifty_move_damping() / 8192;
    }
    node.static_eval = as_evaluation(value + correction_);
  }

  // True if the transposition table settles the node.
  FH_HD bool probe_table() {
    Frame& node = this->node();
    node.entry = port_.reply(node.key);
    node.set(Frame::kWasPv, node.has(Frame::kPv) || node.entry.was_pv());
    value_ = seen_from_earlier(node.entry.score(), walk_.ply());
    if (!node.entry.exists() || !table_settles(value_)) return false;
    port_.used(node.entry);
    if (value_ >= node.window.beta) bonus_ = table_cut_bonus(node, walk_.above(1), tuned_);
    return true;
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
    const bool trusts_pv =
        node.depth <= Depth::kZero || (Port::kHasTeams && limits_.table_settles_pv);
    const bool may_settle = !node.has(Frame::kPv) || settles_pv(stored, trusts_pv);
    return is_deep_enough && may_settle && walk_.ply() > 0 &&
           settles(stored, node.entry.bound(), node.window);
  }

  FH_HD Step enter_qsearch(Score estimate) {
    Frame& node = this->node();
    node.phase = Phase::kQuiescence;
    node.best = -Score::kInfinite;
    if (!node.has(Frame::kInCheck)) {
      if (!HasNoisyMoves<G>) return leave_with(estimate);
      if (estimate >= node.window.beta)
        return leave_with(blended(estimate, tuned_.qsearch_blend()));
      node.best = estimate;
      node.window.alpha = greater(node.window.alpha, estimate);
    }
    return Step::kOpen;
  }

  FH_HD Score blended(Score score, int sixty_fourths) {
    return prunes() ? selectivity::towards_beta(score, node().window.beta, sixty_fourths) : score;
  }

  FH_HD Step enter_main(Score estimate) {
    Frame& node = this->node();
    node.phase = Phase::kMain;
    Lanes::once([&] { walk_.here().correction = correction_; });
    if (!prunes() || node.has(Frame::kInCheck)) {
      node.set(Frame::kImproving, walk_.above(2).has(Frame::kImproving));
      return Step::kOpen;
    }
    const Score before = walk_.above(2).static_eval;
    node.set(
        Frame::kImproving,
        node.static_eval > (before != -Score::kInfinite ? before : walk_.above(4).static_eval));
    learn_from_static_eval(walk_, history_, tuned_);
    node.depth = node.depth + selectivity::hindsight(node, walk_.above(1), tuned_);
    if (node.has(Frame::kPv) || walk_.ply() == 0 || is_proven(node.window.beta)) return Step::kOpen;

    if (HasNoisyMoves<G> && selectivity::razors(node, estimate, tuned_)) {
      node.depth = Depth::kZero;
      return Step::kQuiesce;
    }
    if (selectivity::rfp_cuts(node, walk_.above(1), estimate, correction_, tuned_))
      return leave_with(blended(estimate, tuned_.rfp_blend()));
    if constexpr (HasNullMove<G>) {
      if (rarely(selectivity::tries_nmp(node, estimate, tuned_)) && node.plies_since_null != 0 &&
          board().null_move_is_sound()) {
        node.move = Move::kNull;
        node.slot = History::kNoSlot;
        node.move_count = 0;
        node.child_depth = selectivity::nmp_depth(node, estimate, tuned_);
        clear_below();
        return probe(Probe::kNullMove, node.child_depth);
      }
    }
    return Step::kOpen;
  }

  FH_HD Step after_null_move(Score score) {
    Frame& node = this->node();
    if (score < node.window.beta) return Step::kOpen;
    // In zugzwang passing is the best move, so deep cut-offs are verified.
    if (plies(node.depth) >= tuned_.nmp_verification_depth()) {
      node.phase = Phase::kVerification;
      node.set(Frame::kIsVerifying, true);
      return Step::kOpen;
    }
    // A win found after passing is no proof.
    return leave_with(is_proven_win(score) ? node.window.beta : score);
  }

  // Begins the node's first move loop.
  FH_HD Step open() {
    Frame& node = this->node();
    board().prepare_moves();
    clear_below();
    if (node.wants_quiet_moves()) prepare_quiet_moves();
    const Move first = walk_.ply() == 0 ? walk_.stack().first_root_move : Move::kNone;
    const Move table_move = first != Move::kNone ? first : node.entry.move();
    const bool is_usable = table_move != Move::kNone && board().is_legal(table_move);
    if (is_usable && first == Move::kNone) port_.used(node.entry);
    node.entry = node.entry.with_move(is_usable ? table_move : Move::kNone);
    extension_ = 0;
    if (node.phase == Phase::kQuiescence || !prunes()) return Step::kStartLoop;

    node.set(Frame::kTableMoveIsNoisy, is_usable && board().facts(table_move).noisy);
    if (rarely(node.phase == Phase::kVerification))
      return start_trial(node.phase, node.window.beta, greater(node.child_depth, Depth(1)));
    if (walk_.ply() > 0 && selectivity::iir_reduces(node, tuned_)) node.depth = node.depth - 1;
    return extend_table_move();
  }

  FH_HD void prepare_quiet_moves() {
    uint64_t structure_keys = 0;
    if constexpr (HasStructureKeys<G>) structure_keys = board().structure_keys();
    if constexpr (HasThreats<G>) {
      const uint64_t threats = board().threats();
      Lanes::once([&] { walk_.here().threats = threats; });
    }
    Lanes::for_each(History::kTables, [&](int table) {
      walk_.here().rows.starts[table] =
          history_.row_start(table, structure_keys, [&](int up) { return walk_.above(up).slot; });
    });
  }

  FH_HD void clear_below() {
    Ply* here = &walk_.here();
    Lanes::once([&] {
      here[1].killer = Move::kNone;
      here[2].cutoffs = 0;
    });
  }

  FH_HD Step extend_table_move() {
    const Frame& node = this->node();
    extension_ = 0;
    if (!selectivity::table_move_failed_high(node) || walk_.ply() == 0 ||
        walk_.ply() >= 2 * plies(walk_.stack().at(0).frame.depth))
      return Step::kStartLoop;
    if (rarely(selectivity::tries_singular(node, tuned_))) {
      return start_trial(Phase::kSingular, selectivity::singular_beta(node, tuned_),
                         Depth((plies(node.depth) - 1) / 2));
    }
    extension_ = selectivity::shallow_singular_extension(node, tuned_);
    return Step::kStartLoop;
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
    return Step::kStartLoop;
  }

  FH_HD Step after_trial() {
    Frame& node = this->node();
    const Phase phase = node.phase;
    const Score target = node.window.beta;
    const bool has_cut = node.best >= target;
    const Window window = walk_.here().saved_window;
    if (phase != Phase::kSingular && has_cut) {
      store(Bound::kLower);
      return leave_with(node.best);
    }
    if (phase == Phase::kVerification) node.set(Frame::kIsVerifying, false);
    node.phase = Phase::kMain;
    node.window = window;
    node.depth = walk_.here().saved_depth;
    if (phase != Phase::kSingular) return extend_table_move();
    // Multi-cut: two moves beat beta, so the node very probably does.
    if (has_cut && node.best >= window.beta && !is_proven(node.best) && !node.has(Frame::kPv))
      return leave_with(node.best);
    extension_ = selectivity::singular_extension(node, node.best, target, tuned_);
    return Step::kStartLoop;
  }

  FH_HD Step start_loop() {
    Frame& node = this->node();
    if (node.phase != Phase::kQuiescence) node.best = -Score::kInfinite;
    node.best_move = Move::kNone;
    node.move_count = 0;
    node.tried_count = 0;
    node.deferred_count = 0;
    node.flags &= ~(Frame::kBestIsNoisy | Frame::kPickerIsDone | Frame::kHasTopMerit);
    node.set(Frame::kTableMoveIsNext,
             node.entry.move() != Move::kNone && node.phase != Phase::kSingular);
    node.picker.start(node.wants_quiet_moves());
    if (prunes()) walk_.keep_to_forced_move();
    node.child_depth = node.depth - 1 + extension_;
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
      if constexpr (requires { board().expect(move); }) board().expect(move);
      if (rarely(walk_.ply() == 0) && !port_.allows_root_move(move)) continue;
      const MoveFacts facts = board().facts(move);
      if (!facts.noisy && !node.wants_quiet_moves()) continue;

      int reduction = 0;
      if (prunes() && !MoveFilter(walk_, history_, tuned_, port_.lmr_discount())
                           .passes(ranked, facts, reduction))
        continue;
      ++node.move_count;
      if (limits_.width != 0 && node.move_count >= limits_.width && node.phase == Phase::kMain) {
        node.set(Frame::kPickerIsDone, true);
      }
      if (defers(move, reduction)) continue;
      return try_move(move, facts, reduction, node.move_count == 1);
    }
    return search_deferred_move();
  }

  FH_HD RankedMove pick() {
    const auto hints = [&] {
      const Ply& here = walk_.here();
      return MoveHints{history_, tuned_, node().entry.move(), here.killer, here.rows, here.threats};
    };
    return node().picker.next(board(), walk_.stack().moves, hints,
                              [&] { return wants_only_checks(); });
  }

  FH_HD bool wants_only_checks() {
    if constexpr (!HasChecks<G>) return false;
    Frame& node = this->node();
    pin_on_device(node.entry, node.static_eval, node.depth, node.move_count, node.best, node.flags,
                  node.window.alpha);
    return prunes() && walk_.ply() > 0 && selectivity::wants_only_checks(node, tuned_);
  }

  FH_HD bool defers([[maybe_unused]] Move move, [[maybe_unused]] int reduction) {
    if constexpr (Port::kHasTeams) {
      if (!rarely(port_.defers_at(node().depth))) return false;
      pin_on_device(node().key);
      return defer(walk_, port_, move, reduction, limits_.pruning, node().key + budget_);
    }
    return false;
  }

  FH_HD Step search_deferred_move() {
    forget_handed_values();
    if constexpr (Port::kHasTeams) {
      if (!rarely(node().deferred_count != 0)) return Step::kClose;
      node().set(Frame::kPickerIsDone, true);
      const DeferredMove next = take_deferred_move(walk_, port_, node().key + budget_);
      if (next.is_first()) node().child_depth = next.first_depth();
      return try_move(next.move, board().facts(next.move), next.reduction, next.is_first());
    }
    return Step::kClose;
  }

  FH_HD Step try_move(Move move, const MoveFacts& facts, int reduction, bool is_first) {
    Frame& node = this->node();
    forget_handed_values();
    node.move = move;
    node.slot = History::slot_of(facts);
    node.set(Frame::kMoveIsNoisy, facts.noisy);
    if (!is_first) node.child_depth = node.depth - 1;
    if (node.phase == Phase::kQuiescence) return probe(Probe::kFinal, node.child_depth);

    node.tried_count = lesser(node.tried_count + 1, int{Ply::kMostTried});
    const History::Key key(facts, pressure_on<G>(move, facts, walk_.here().threats));
    Lanes::once([&] { walk_.here().tried[node.tried_count - 1] = key; });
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
    uint32_t flags = parent.flags & Frame::kIsVerifying;
    if (is_full_window && searches_pv()) {
      flags |= Frame::kPv;
    } else if (parent.probe == Probe::kReduced ||
               (parent.probe != Probe::kNullMove && !parent.has(Frame::kCutNode))) {
      flags |= Frame::kCutNode;
    }
    if (parent.probe == Probe::kReduced)
      flags |= (plies(parent.child_depth) - plies(probe_depth_)) << Frame::kReductionShift;
    walk_.descend();
    --budget_;
    Frame& child = node();
    child.window = window;
    child.depth = probe_depth_;
    child.flags = flags;
    return Step::kEnter;
  }

  // A child has returned: search it again more fully, or take its score.
  FH_HD Step after_probe(Score score) {
    Frame& node = this->node();
    const bool beats_reduction = node.probe == Probe::kReduced && score > node.window.alpha;
    const int bonus = bonus_ + (beats_reduction ? tuned_.lmr_success_bonus() : 0);
    bonus_ = 0;
    if (bonus != 0) learn_about_move<Lanes>(walk_.here(), history_, History::kTables, bonus);
    if (rarely(node.probe == Probe::kNullMove)) return after_null_move(score);
    if (score > node.window.alpha) {
      if (rarely(node.probe == Probe::kReduced)) {
        if (walk_.ply() > 0) {
          node.child_depth =
              node.child_depth + selectivity::lmr_research_adjustment(node, score, tuned_);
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
      if (rarely(node.has(Frame::kHoldsClaim))) port_.release({node.key, node.move});
      node.set(Frame::kHoldsClaim, false);
    }
    if constexpr (requires { port_.searched(walk_.stack(), 0, score); })
      port_.searched(walk_.stack(), walk_.ply(), score);
    if (walk_.ply() == 0) port_.finished_root_move(node.move, budget_);
    node.best = greater(node.best, score);
    if (score <= node.window.alpha) return Step::kNextMove;
    node.best_move = node.move;
    node.set(Frame::kBestIsNoisy, node.has(Frame::kMoveIsNoisy));
    if (node.phase == Phase::kMain)
      Lanes::once([&] { walk_.here().best_tried = walk_.here().tried[node.tried_count - 1]; });
    if (rarely(searches_pv() || walk_.ply() == 0)) walk_.extend_line(score, searches_pv());
    if (score >= node.window.beta) return Step::kClose;
    node.window.alpha = score;
    return Step::kNextMove;
  }

  // The move loop has ended.
  FH_HD Step close() {
    Frame& node = this->node();
    if (rarely(node.phase >= Phase::kVerification)) return after_trial();
    if (rarely(node.best == -Score::kInfinite)) return leave_with(walk_.score_without_moves());
    Bound bound = node.best >= node.window.beta ? Bound::kLower : Bound::kUpper;
    int blend = tuned_.qsearch_blend();
    if (node.phase == Phase::kMain) {
      if (bound == Bound::kUpper && node.best_move != Move::kNone) bound = Bound::kExact;
      learn(bound);
      blend = walk_.ply() == 0 ? 0 : tuned_.fail_high_blend() / (plies(node.depth) + 1);
    }
    if (bound == Bound::kLower) node.best = blended(node.best, blend);
    // With some root moves left out, the value is not the position's.
    if (walk_.ply() > 0 || port_.allows_all_root_moves()) store(bound);
    return leave_with(node.best);
  }

  FH_HD void learn(Bound bound) {
    if (bound == Bound::kLower) Lanes::once([&] { ++walk_.here().cutoffs; });
    if (bound != Bound::kUpper) {
      learn_from_best_move(walk_, history_, tuned_);
    } else {
      bonus_ = fail_low_bonus(node(), tuned_);
    }
    if (prunes()) learn_correction(walk_, bound, history_, tuned_);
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
  int bonus_ = 0;                     // For the move to that node.
  int correction_ = 0;                // Of the node being entered.
  int extension_ = 0;                 // Of the table move, in the loop about to start.
  Depth probe_depth_ = Depth::kZero;  // Of the child about to be entered.
};

}  // namespace foxhound
