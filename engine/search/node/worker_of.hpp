// Builds a game's CPU search, once for each instruction set.
#pragma once

#include <algorithm>
#include <limits>

#include "engine/core/isa.hpp"
#include "engine/search/node/evaluation_cache.hpp"
#include "engine/search/node/list_board.hpp"
#include "engine/search/node/minimax.hpp"
#include "engine/search/node/profile.hpp"
#include "engine/search/node/pvs.hpp"
#include "engine/search/node/worker.hpp"

namespace foxhound {

class CpuPort {
 public:
  static constexpr bool kHasTeams = true;

  CpuPort(WorkerLinks& links, int budget)
      : links_(links),
        table_(*links.table),
        budget_(budget),
        defer_depth_(links.claims != nullptr ? Depth(links.tuned.thread_defer_depth())
                                             : kNeverDeferred) {}

  void request(uint64_t key) const { table_.prefetch(key); }
  TableEntry reply(uint64_t key) const { return table_.probe(key); }
  void used(TableEntry entry) const { links_.imports_used += entry.is_imported() ? 1 : 0; }

  void store(uint64_t key, TableEntry entry) const {
    table_.store(key, entry);
    if (entry.depth() < links_.export_depth) return;
    links_.offload->send_entry({key, entry});
    ++links_.entries_sent;
  }

  // A device knows no tablebase, and its deeper results would hide those of one.
  void searched(const CpuStack& stack, int ply, Score score) const {
    if (rarely(links_.listener != nullptr) && links_.tablebase_hits == 0 &&
        stack.at(ply + 1).frame.depth >= links_.listened_depth)
      links_.listener->searched(stack, ply, score, links_.nodes);
  }

  bool allows_all_root_moves() const { return links_.root_moves.empty(); }

  bool allows_root_move(Move move) const {
    return allows_all_root_moves() || std::ranges::count(links_.root_moves, move) != 0;
  }

  __attribute__((noinline)) void finished_root_move(Move move, int budget_left) const {
    links_.root_efforts.push_back({move, links_.nodes + budget_ - budget_left});
  }

  static int lmr_discount() { return 0; }

  uint32_t member() const { return links_.member; }
  bool defers_at(Depth depth) const { return depth >= defer_depth_; }
  // The first thread passes no first move, so that its unfinished search is sound to play from.
  int spread_eighths() const { return member() == 0 ? 0 : links_.tuned.thread_spread_eighths(); }
  bool claim(Claim claim) const { return links_.claims->take(claim); }
  void release(Claim claim) const { links_.claims->release(claim); }

 private:
  static constexpr Depth kNeverDeferred{std::numeric_limits<int16_t>::max()};

  WorkerLinks& links_;
  Table& table_;
  int budget_;
  Depth defer_depth_;
};

// Asks the tablebase, and fetches a child's table entry as soon as its move is picked, as the wait
// for memory is longer than making and evaluating the move.
template <Game G, class Evaluator>
class CpuBoard : public ListBoard<G, Evaluator, OneLane, kMaxPly> {
 public:
  using Plain = ListBoard<G, Evaluator, OneLane, kMaxPly>;

  CpuBoard(Plain board, WorkerLinks& links, EvaluationCache& evaluations)
      : Plain(board), links_(links), table_(*links.table), evaluations_(evaluations) {}

  // Tables know no clock, so they answer only where it has just been reset.
  bool is_solved([[maybe_unused]] int ply, [[maybe_unused]] Depth depth,
                 [[maybe_unused]] Score& value) const {
    if constexpr (HasEndgames<G>) {
      const G& state = this->state();
      const int most_men = links_.tablebase_use.most_men;
      // At its least, the limit on depth lets quiescence ask too.
      if (rarely(most_men > 0) &&
          state.men() <= most_men - (greater(depth, Depth(1)) < links_.tablebase_depth ? 1 : 0) &&
          state.reversible_plies() == 0 && ply > 0) {
        const Score solved = probe_tablebase(links_, state, ply);
        if (solved == Score::kInfinite) return false;
        value = solved;
        return true;
      }
    }
    return false;
  }

  // An evaluator without state is quicker than the cache.
  Score evaluate(int ply) const {
    if constexpr (StatelessEvaluator<Evaluator, G>) return Plain::evaluate(ply);
    return evaluations_.get(this->key(), [&] { return Plain::evaluate(ply); });
  }

  // The search calls this with each move that it picks.
  void expect([[maybe_unused]] Move move) const {
    if constexpr (requires { this->state().likely_key_after(move); }) {
      const uint64_t key = this->state().likely_key_after(move);
      table_.prefetch(key);
      evaluations_.prefetch(key);
    }
  }

 private:
  // Score::kInfinite if it has no answer, or the position is a mate, which is worth more.
  __attribute__((noinline)) static Score probe_tablebase(WorkerLinks& links, const G& state,
                                                         int ply) {
    const std::optional<Outcome> outcome =
        links.tablebase->probe(PackedState::of(state), links.tablebase_use);
    if (!outcome || (outcome == Outcome::kLoss && count_moves(state) == 0)) return Score::kInfinite;
    ++links.tablebase_hits;
    return tablebase_score(*outcome, ply);
  }

  WorkerLinks& links_;
  const Table& table_;
  EvaluationCache& evaluations_;
};

template <Game G, class Evaluator>
Evaluator make_evaluator(const Profile& profile) {
  if constexpr (StatelessEvaluator<Evaluator, G>) {
    return Evaluator{};
  } else {
    return Evaluator(profile.weights);
  }
}

// An evaluator may name a CpuBoard that is written for Isa::kVbmi2, and searches the same nodes.
template <class Evaluator>
concept HasWideBoard = requires {
  typename Evaluator::WideBoard;
};

template <class Evaluator>
struct WideMemory {};

template <HasWideBoard Evaluator>
struct WideMemory<Evaluator> : Evaluator::WideBoard::Memory {};

template <Game G, class Evaluator>
class WorkerOf final : public Worker {
 public:
  WorkerOf(const Profile& profile, Isa isa)
      : evaluator_(make_evaluator<G, Evaluator>(profile)), isa_(isa) {}

  bool game_prunes() const override { return kStyleOf<G>.prunes; }
  void load(const PackedState& root) override { Board::load(memory_, root.as<G>()); }

  bool run_pvs(CpuStack& stack, WorkerLinks& links, int budget) override {
    const auto plain = [&] { return CpuBoard<G, Evaluator>(board(stack), links, evaluations_); };
    const auto search = [&](auto cursor, int& left) {
      return Pvs(cursor, stack, CpuPort(links, budget), links.history, links.tuned,
                 links.selectivity)
          .run(left);
    };
    if constexpr (HasWideBoard<Evaluator>) {
      if (isa_ == Isa::kVbmi2) {
        return run_for<Isa::kVbmi2>(links, budget, [&](int& left) {
          return search(typename Evaluator::WideBoard(plain(), wide_memory_, stack.cursor.ply),
                        left);
        });
      }
    }
    return run(links, budget, [&](int& left) { return search(plain(), left); });
  }

  bool run_minimax(CpuStack& stack, WorkerLinks& links, int budget) override {
    return run(links, budget,
               [&](int& left) { return Minimax<Board, CpuStack>(board(stack), stack).run(left); });
  }

 private:
  using Board = ListBoard<G, Evaluator, OneLane, kMaxPly>;

  Board board(const CpuStack& stack) { return Board(memory_, &evaluator_, stack.cursor.ply); }

  template <class Search>
  bool run(WorkerLinks& links, int budget, Search search) {
    return with_isa(isa_, [&](auto isa) { return run_for<isa.value>(links, budget, search); });
  }

  template <Isa kIsa, class Search>
  static bool run_for(WorkerLinks& links, int budget, Search search) {
    int left = budget;
    const bool is_done = CompiledFor<kIsa>::call([&] { return search(left); });
    links.nodes += budget - left;
    return is_done;
  }

  WideMemory<Evaluator> wide_memory_;
  typename Board::Memory memory_;
  Evaluator evaluator_;
  EvaluationCache evaluations_;
  Isa isa_;
};

}  // namespace foxhound
