// Finds Reversi's final disc difference with null-window searches to the end of the game.
#pragma once

#include <vector>

#include "engine/core/isa.hpp"
#include "engine/games/reversi/position.hpp"
#include "engine/solve/bounds_table.hpp"
#include "engine/solve/solver.hpp"

namespace foxhound::reversi {

// A move that leaves few replies has a small tree, and is often best too.
inline constexpr int kCostPerReply = 48;

FH_HD int cost_of_replies(Bitboard replies) {
  return kCostPerReply * (count_bits(replies) + count_bits(replies & kCorners));
}

// Adds the squares where replies may appear later, and a liking for corners.
FH_HD int quick_cost(Discs child, Bitboard replies, Bitboard played) {
  return cost_of_replies(replies) +
         kCostPerReply / 4 * count_bits(child.empty() & neighbours(child.theirs)) -
         ((played & kCorners) != 0 ? kCostPerReply : 0);
}

// `Evaluator` only orders moves. Every test returns a lower bound that reaches its target, or an
// upper bound below it.
template <class Evaluator, Isa kIsa>
class DiscSolver final : public Solver {
 public:
  explicit DiscSolver(size_t table_bytes) : table_(table_bytes) {}

  Solution solve(const PackedState& state) override {
    const auto position = state.as<Position>();
    ValueRange range{-kMostDiscs, kMostDiscs};
    // Differences are even. Steps that double find a lopsided one in few tests.
    for (int target = 1, step = 2; range.lowest < range.highest; step = lesser(2 * step, 8)) {
      const int bound = test(position.discs(), target);
      (bound >= target ? range.lowest : range.highest) = bound;
      const int middle = (range.lowest + range.highest) / 2 | 1;
      target =
          bound >= target ? lesser(bound + step - 1, middle) : greater(bound - step + 1, middle);
    }
    Solution solution{.outcome = Outcome(clamped(range.lowest, -1, 1)), .score = range.lowest};
    const std::vector<Move> moves = candidates(position.discs());
    for (const Move move : moves) {
      solution.best = move;
      if (move == moves.back() ||
          -test(after(position, move).discs(), 1 - range.lowest) >= range.lowest)
        break;
    }
    return solution;
  }

  // The moves, of which the first that keeps the value is the solution's.
  static std::vector<Move> candidates(Discs discs) {
    if (discs.targets() == 0 && discs.after_pass().targets() != 0) return {kPass};
    Children children;
    list_children(discs, children);
    rank_children(children, count_bits(discs.empty()), kNoSquare);
    std::vector<Move> moves(children.count);
    for (int i = 0; i < children.count; ++i)
      moves[i] = make_move(Square(children.take_cheapest(i).square));
    return moves;
  }

 private:
  static constexpr int kMostDiscs = 64;
  static constexpr int kNoSquare = 64;
  // By the number of empty squares: the cheap end of the game, and where ordering looks ahead.
  static constexpr int kMostUnordered = 5;
  static constexpr int kFewestStored = 8;
  static constexpr int kFewestWithChildProbes = 11;
  static constexpr int kFewestEvaluated = 13;

  struct alignas(32) Entry {
    Discs discs;
    int empties;
    int square;
    ValueRange range;

    bool same_position(const Entry& other) const { return discs == other.discs; }
  };

  struct Child {
    Discs discs;
    int square;
    int cost;  // Lower ones are tried first.
  };

  struct Children {
    Child list[kMostDiscs];
    int count = 0;

    const Child& take_cheapest(int taken) {
      int cheapest = taken;
      for (int i = taken + 1; i < count; ++i)
        cheapest = list[i].cost < list[cheapest].cost ? i : cheapest;
      std::swap(list[taken], list[cheapest]);
      return list[taken];
    }
  };

  [[gnu::noinline]] int test(Discs discs, int target) {
    return CompiledFor<kIsa>::call([this, discs, target] { return test_here(discs, target); });
  }

  int test_here(Discs discs, int target) {
    const int empties = count_bits(discs.empty());
    if (empties <= kMostUnordered) return test_ending(discs, target, empties);
    ++nodes_;
    if (kMostDiscs - 2 * count_bits(discs.theirs) < target) {
      const int ceiling = kMostDiscs - 2 * count_bits(discs.after_pass().stable());
      if (ceiling < target) return ceiling;
    }
    if (discs.targets() == 0) {
      const Discs passed = discs.after_pass();
      return passed.targets() != 0 ? -test(passed, 1 - target) : discs.final_difference();
    }
    Entry entry{discs, empties, kNoSquare, {-kMostDiscs, kMostDiscs}};
    if (const Entry* known =
            empties >= kFewestStored ? table_.find(discs.hash(), entry) : nullptr) {
      if (known->range.lowest >= target) return known->range.lowest;
      if (known->range.highest < target) return known->range.highest;
      entry = *known;
    }
    const int bound = test_moves(entry, target);
    (bound >= target ? entry.range.lowest : entry.range.highest) = bound;
    if (empties >= kFewestStored) table_.store(discs.hash(), entry);
    return bound;
  }

  // Notes in `node` the square that reaches the target.
  int test_moves(Entry& node, int target) {
    Children children;
    list_children(node.discs, children);
    for (int i = 0; node.empties > kFewestStored && i < children.count; ++i)
      table_.prefetch(children.list[i].discs.hash());
    for (int i = 0; node.empties >= kFewestWithChildProbes && i < children.count; ++i) {
      const Discs child = children.list[i].discs;
      const Entry* known = table_.find(child.hash(), {child, 0, 0, {}});
      // An unused entry looks like the empty board, which no move leads to.
      if (known != nullptr && -known->range.highest >= target) return -known->range.highest;
    }
    if (children.count > 1) rank_children(children, node.empties, node.square);
    int best = -kMostDiscs;
    for (int i = 0; i < children.count; ++i) {
      const Child& child = children.take_cheapest(i);
      best = greater(best, -test(child.discs, 1 - target));
      if (best < target) continue;
      node.square = child.square;
      break;
    }
    return best;
  }

  static void list_children(Discs discs, Children& children) {
    for (Bitboard targets = discs.targets(); targets != 0;) {
      const Square square = take_first_square(targets);
      children.list[children.count++] = {discs.after(square, discs.turned_by(square)),
                                         index(square), 0};
    }
  }

  static void rank_children(Children& children, int empties, int first_square) {
    for (int i = 0; i < children.count; ++i) {
      Child& child = children.list[i];
      const Bitboard replies = child.discs.targets();
      if (child.square == first_square) {
        child.cost = -points(Score::kInfinite);
      } else if (empties >= kFewestEvaluated) {
        child.cost = cost_of_replies(replies) +
                     look_ahead(child.discs, lesser((empties - kFewestEvaluated) / 2, 6), {});
      } else {
        child.cost = quick_cost(child.discs, replies, bit(Square(child.square)));
      }
    }
  }

  [[gnu::noinline]] static int look_ahead(Discs discs, int depth, Window window) {
    return CompiledFor<kIsa>::call([discs, depth, window]() mutable {
      Bitboard targets = depth > 0 ? discs.targets() : 0;
      if (targets == 0) return points(Evaluator::evaluate({discs, Side::kFirst}));
      while (targets != 0 && window.alpha < window.beta) {
        const Square square = take_first_square(targets);
        const Discs child = discs.after(square, discs.turned_by(square));
        window.alpha = greater(window.alpha,
                               -Score(look_ahead(child, depth - 1, {-window.beta, -window.alpha})));
      }
      return points(window.alpha);
    });
  }

  [[gnu::noinline]] int test_ending(Discs discs, int target, int empties) {
    return CompiledFor<kIsa>::call([this, discs, target, empties] {
      if (empties <= 1) return empties == 0 ? discs.final_difference() : last_square(discs);
      ++nodes_;
      if (const int best = try_squares(discs, target, empties); best >= -kMostDiscs) return best;
      const int reply = try_squares(discs.after_pass(), 1 - target, empties);
      return reply >= -kMostDiscs ? -reply : discs.final_difference();
    });
  }

  // Below every difference if there is no move.
  int try_squares(Discs discs, int target, int empties) {
    const Bitboard candidates = discs.empty() & neighbours(discs.theirs);
    Bitboard first = empties > 2 ? candidates & discs.odd_quadrants() : 0;
    int best = -kMostDiscs - 1;
    for (Bitboard later = candidates ^ first; (first | later) != 0 && best < target;) {
      const Square square = first != 0 ? take_first_square(first) : take_first_square(later);
      const Bitboard turned = discs.turned_by(square);
      if (turned == 0) continue;
      const Discs child = discs.after(square, turned);
      best = greater(
          best, empties == 2 ? -last_square(child) : -test_ending(child, 1 - target, empties - 1));
    }
    return best;
  }

  int last_square(Discs discs) {
    ++nodes_;
    const Square square = first_square(discs.empty());
    const int lead = 2 * count_bits(discs.ours) - (kMostDiscs - 1);
    if (const int turned = count_bits(discs.turned_by(square)); turned > 0)
      return lead + 2 * turned + 1;
    const int lost = count_bits(discs.after_pass().turned_by(square));
    return lost > 0 || lead < 0 ? lead - 2 * lost - 1 : lead + 1;
  }

  BoundsTable<Entry> table_;
};

}  // namespace foxhound::reversi
