// Solves games in which a move fills a cell and the first line wins.
#pragma once

#include "engine/core/isa.hpp"
#include "engine/solve/bounds_table.hpp"
#include "engine/solve/line_values.hpp"

namespace foxhound {

template <class Board, Isa kIsa>
class LineSolver final : public Solver {
 public:
  explicit LineSolver(size_t table_bytes) : table_(table_bytes) {}

  Solution solve(const PackedState& state) override {
    const auto position = state.as<Position>();
    ValueRange range = first_range<Board>(position);
    for (const Board board(position); range.lowest < range.highest;) {
      const int target = next_line_target<Board>(range);
      const int bound = test({board, board.hash()}, target);
      (bound >= target ? range.lowest : range.highest) = bound;
    }
    Solution solution = line_solution<Board>(position, range.lowest);
    position.for_each_move([&](Move move) {
      if (solution.best == Move::kNone && !is_at_least(after(position, move), 1 - range.lowest))
        solution.best = move;
    });
    return solution;
  }

 private:
  using Position = typename Board::Position;
  using Cells = typename Board::Cells;

  // With 2^20 buckets or more, an entry stands for all 64 bits of its hash.
  struct Entry {
    uint64_t check : 44;
    uint64_t empties : 6;  // Halved, and rounded up.
    int64_t lowest : 7;
    int64_t highest : 7;

    bool same_position(const Entry& other) const {
      return check == other.check && empties == other.empties;
    }
  };

  struct Child {
    Board board;
    uint64_t hash;
  };

  static Entry entry_for(uint64_t hash, int empties, ValueRange range = {}) {
    return {hash, static_cast<uint64_t>(empties + 1) / 2, range.lowest, range.highest};
  }

  bool is_at_least(const Position& position, int target) {
    const ValueRange range = first_range<Board>(position);
    if (range.lowest == range.highest) return range.lowest >= target;
    const Board board(position);
    return test({board, board.hash()}, target) >= target;
  }

  // A lower bound that reaches `target`, or an upper bound below it. The mover cannot win at once.
  [[gnu::noinline]] int test(const Child& node, int target) {
    return CompiledFor<kIsa>::call([this, &node, target] { return test_here(node, target); });
  }

  int test_here(const Child& node, int target) {
    ++nodes_;
    const Board& board = node.board;
    const int empties = board.empties();
    const Cells safe = board.safe_cells();
    ValueRange range = range_at_a_glance(board, safe);
    if (range.lowest >= target) return range.lowest;
    if (range.highest < target) return range.highest;
    if (!has_several_cells(safe)) {
      const Board forced = board.after(safe);
      return -test({forced, forced.hash()}, 1 - target);
    }
    if (const Entry* known = table_.find(node.hash, entry_for(node.hash, empties))) {
      range = {static_cast<int>(known->lowest), static_cast<int>(known->highest)};
      if (range.lowest >= target) return range.lowest;
      if (range.highest < target) return range.highest;
    }
    const int bound = test_moves(board, safe, target);
    (bound >= target ? range.lowest : range.highest) = bound;
    table_.store(node.hash, entry_for(node.hash, empties, range));
    return bound;
  }

  static bool has_several_cells(Cells cells) { return (cells & (cells - 1)) != 0; }

  int test_moves(const Board& board, Cells cells, int target) {
    constexpr int kPlaceBits = 7;
    Child children[Board::kMostMoves];
    int ranks[Board::kMostMoves];
    int count = 0;
    for (; cells != 0; cells &= cells - 1, ++count) {
      const Board child = board.after(cells & -cells);
      children[count] = {child, child.hash()};
      table_.prefetch(children[count].hash);
      ranks[count] = child.promise(cells & -cells) << kPlaceBits | count;
    }
    // A child that the table has already refuted saves searching those ranked before it.
    for (int i = 0; i < count; ++i) {
      const uint64_t hash = children[i].hash;
      const Entry* known = table_.find(hash, entry_for(hash, board.empties() - 1));
      if (known != nullptr && -known->highest >= target) return static_cast<int>(-known->highest);
    }
    int best = -board.empties();
    for (int tried = 0; tried < count && best < target; ++tried) {
      int top = 0;
      for (int i = 0; i < count; ++i) top = greater(top, ranks[i]);
      const int place = top & ((1 << kPlaceBits) - 1);
      ranks[place] = -1;
      best = greater(best, -test(children[place], 1 - target));
    }
    return best;
  }

  BoundsTable<Entry> table_;
};

}  // namespace foxhound
