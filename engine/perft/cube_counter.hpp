// Perft for the cubes. With a table, cells through which no line can end the game in time are
// alike, so one of them is counted for all.
#pragma once

#include "engine/games/cube/position.hpp"
#include "engine/perft/leaf_counter.hpp"

namespace foxhound::cube {

template <int kSize, Isa kIsa>
class CubeCounter {
 public:
  static LeafCount count_leaves(const PackedState& state, int depth, PerftTable* table,
                                const PerftWatch& watch) {
    if (table == nullptr)
      return LeafCounter<PlainTree<Board>, kIsa>::count_leaves(state, depth, nullptr, watch);
    return count(state.as<Board>(), depth, *table, watch);
  }

 private:
  using Board = Position<kSize>;
  using Cells = typename Board::Cells;

  // The cells of the lines that so many more stones can complete.
  static Cells cells_in_reach(Cells stones, Cells enemies, int more) {
    Cells cells = 0;
    Lines<kSize>::tally(stones, enemies, [&](const auto& lines, int step) {
      cells |= Lines<kSize>::cells_on(lines.at_least[greater(kSize - more, 0)], step);
    });
    return cells;
  }

  static LeafCount count(const Board& board, int depth, PerftTable& table,
                         const PerftWatch& watch) {
    if (depth == 0) return 1;
    const int moves =
        board.outcome_without_moves() == Outcome::kDraw ? count_bits(board.empty()) : 0;
    if (moves < depth || watch.is_stopped()) return 0;
    // A line made by the last ply ends nothing early.
    const Cells live =
        board.empty() & (cells_in_reach(board.ours(), board.theirs(), depth / 2) |
                         cells_in_reach(board.theirs(), board.ours(), (depth - 1) / 2));
    LeafCount leaves = 1;
    if (live == 0) {
      for (int ply = 0; ply < depth; ++ply) leaves = multiply_leaves(leaves, moves - ply);
      return leaves;
    }
    const PerftTable::Key key = PerftTable::key_of(board, depth);
    if (const std::optional<LeafCount> known = table.find(key)) return *known;
    const auto below = [&](Cells cells) {
      return count(after(board, make_move(lowest_bit(cells))), depth - 1, table, watch);
    };
    const Cells idle = board.empty() & ~live;
    leaves = idle == 0 ? 0 : multiply_leaves(below(idle), count_bits(idle));
    for (Cells cells = live; cells != 0; cells &= cells - 1)
      leaves = add_leaves(leaves, below(cells));
    if (!watch.is_stopped()) table.store(key, leaves);
    return leaves;
  }
};

template <int kSize>
CountLeaves cube_counter_for(const Position<kSize>& /*kind*/, Isa isa) {
  return isa == Isa::kPortable ? CubeCounter<kSize, Isa::kPortable>::count_leaves
                               : CubeCounter<kSize, Isa::kAvx2>::count_leaves;
}

}  // namespace foxhound::cube
