// Connect Four and the cubes, as the boards that line_values.hpp describes.
#pragma once

#include "engine/games/connect4/position.hpp"
#include "engine/games/cube/position.hpp"
#include "engine/solve/solver.hpp"

namespace foxhound {

namespace connect4 {

class SolverBoard {
 public:
  using Position = connect4::Position;
  using Cells = connect4::Cells;
  static constexpr int kMostMoves = kColumns;
  static constexpr int kMostEmpties = kCellCount;

  SolverBoard() = default;
  FH_HD explicit SolverBoard(const Position& position)
      : SolverBoard(position.ours(), position.occupied()) {}

  FH_HD int empties() const { return kCellCount - count_bits(occupied_); }

  // No two positions share one, other than mirror images.
  FH_HD uint64_t hash() const { return second_hash() * kGoldenRatio; }

  FH_HD uint64_t second_hash() const {
    constexpr int kStonesWhileMirrorsMeet = 12;
    const uint64_t key = ours_ + occupied_ + kBottomRow;
    const bool is_early = count_bits(occupied_) <= kStonesWhileMirrorsMeet;
    return is_early ? lesser(key, mirrored(key)) : key;
  }

  FH_HD bool can_win_now() const {
    return (winning_cells(ours_, occupied_) & playable_cells(occupied_)) != 0;
  }

  FH_HD Cells safe_cells() const {
    const Cells playable = playable_cells(occupied_);
    const Cells urgent = playable & their_wins_;
    if (has_several_bits(urgent)) return 0;
    return (urgent != 0 ? urgent : playable) & ~(their_wins_ >> 1);
  }

  FH_HD SolverBoard after(Cells cell) const { return {ours_ ^ occupied_, occupied_ | cell}; }

  FH_HD int promise(Cells cell) const {
    const int off_centre = magnitude(lowest_bit(cell) / kColumnBits - kColumns / 2);
    return 4 * count_bits(their_wins_) + 3 - off_centre;
  }

  // When every column has an even number of empty cells, the opponent can answer each move on top
  // of it, and so leave the mover only the odd rows (Allis's "claimeven").
  FH_HD int ceiling() const {
    if ((playable_cells(occupied_) & ~kOddRows) != 0) return kCellCount;
    const Cells most = ours_ | (kOddRows & ~occupied_);
    return has_four(most) ? kCellCount : has_four(kBoard ^ most) ? -1 : 0;
  }

  FH_HD static int stride(int bound) { return bound / 2; }
  static void describe(Solution& solution, int value) { solution.score = value; }

 private:
  FH_HD SolverBoard(Cells ours, Cells occupied)
      : ours_(ours), occupied_(occupied), their_wins_(winning_cells(ours ^ occupied, occupied)) {}

  FH_HD static uint64_t mirrored(uint64_t key) {
    uint64_t image = 0;
    for (int column = 0; column < kColumns; ++column, key >>= kColumnBits)
      image = image << kColumnBits | (key & ((1U << kColumnBits) - 1));
    return image;
  }

  Cells ours_;
  Cells occupied_;
  Cells their_wins_;
};

}  // namespace connect4

namespace cube {

template <int kSize>
class SolverBoard {
 public:
  using Position = cube::Position<kSize>;
  using Cells = typename Position::Cells;
  static constexpr int kMostMoves = Position::kCellCount;
  static constexpr int kMostEmpties = kMostMoves;

  SolverBoard() = default;
  FH_HD explicit SolverBoard(const Position& position) : position_(position) {}

  FH_HD int empties() const { return count_bits(position_.empty()); }
  FH_HD uint64_t hash() const { return position_.key(); }
  FH_HD uint64_t second_hash() const {
    return hash_bits(hash_bits(1, position_.theirs()), position_.ours());
  }
  FH_HD bool can_win_now() const { return position_.our_wins() != 0; }

  FH_HD Cells safe_cells() const {
    const Cells urgent = position_.their_wins();
    return urgent == 0 ? position_.empty() : count_bits(urgent) == 1 ? urgent : 0;
  }

  FH_HD SolverBoard after(Cells cell) const {
    return SolverBoard(foxhound::after(position_, make_move(lowest_bit(cell))));
  }

  FH_HD int promise(Cells cell) const {
    return 16 * count_bits(position_.their_wins()) + Lines<kSize>::through(lowest_bit(cell));
  }

  FH_HD static int ceiling() { return kMostMoves; }

  // Each move more multiplies the work by about the number of cells.
  FH_HD static int stride(int /*bound*/) { return 0; }

  void describe(Solution& solution, int value) const {
    solution.plies = count_moves(position_) == 0 ? 0
                     : value > 0                 ? 2 * ((empties() + 1) / 2 - value) + 1
                     : value < 0                 ? 2 * (empties() / 2 + value) + 2
                                                 : empties();
  }

 private:
  Position position_;
};

}  // namespace cube

}  // namespace foxhound
