// The net's first layer along a search's line, brought up to date only where a score is needed.
#pragma once

#include <algorithm>
#include <vector>

#include "engine/games/chess/chess.hpp"
#include "eval/chess/net.hpp"

namespace foxhound::chess {

// The placements that one move takes away and adds.
struct Change {
  int removed[2] = {};
  int added[2] = {};
  int removed_count = 0;
  int added_count = 0;

  Change(const Position& before, const Position& now) {
    // Chess960 castling may swap king and rook, which changes neither side's squares.
    const Bitboard changed = (before.pieces(kWhite) ^ now.pieces(kWhite)) |
                             (before.pieces(kBlack) ^ now.pieces(kBlack)) |
                             (before.pieces(kKing) ^ now.pieces(kKing));
    Bitboard left = changed & before.occupied();
    Bitboard arrived = changed & now.occupied();
    removed_count = count_bits(left);
    added_count = count_bits(arrived);
    // Junk past the counts costs less than branches would.
    constexpr Bitboard kAny = bit(Square(63));
    for (int i = 0; i < 2; ++i, left &= left - 1, arrived &= arrived - 1) {
      removed[i] = placement_on(before, first_square(left | kAny));
      added[i] = placement_on(now, first_square(arrived | kAny));
    }
  }

  static int placement_on(const Position& position, Square square) {
    return placement(position.piece_on(square), square);
  }
};

// The loops are plain so that the compiler vectorises them for each instruction set.
class Accumulators {
 public:
  explicit Accumulators(const Net& net)
      : net_(&net),
        cached_men_(size_t{net.king_buckets} * kViewsPerBucket),
        units_((kLineRows + cached_men_.size()) * net.hidden * sizeof(int16_t) /
               sizeof(WeightBlock)) {
    for (size_t view = 0; view < cached_men_.size(); ++view)
      std::copy_n(net.row(net.bias_row()), hidden(), row(kLineRows + view));
  }

  // Of `line[ply]`. Each position of the line is one move, or a pass, after the one before.
  Score evaluate(const Position* line, int ply) {
    const Position& position = line[ply];
    const int bucket = net_->bucket(position.men());
    uint32_t sum = 0;
    for (const Side side : {kWhite, kBlack}) {
      const int16_t* weights = net_->row(net_->output_row(bucket, side == position.side()));
      sum += update_and_sum(line, ply, side, weights);
    }
    return net_->score(sum, position.men());
  }

 private:
  static constexpr size_t kLineRows = size_t{2} * (kMaxPly + 1);
  static constexpr size_t kViewsPerBucket = 4;

  // The men that a row of the refresh cache has summed.
  struct CachedMen {
    Bitboard squares[12] = {};
  };

  // Shows the compiler that no loop has a remainder.
  size_t hidden() const { return size_t{net_->hidden} / Net::kHiddenStep * Net::kHiddenStep; }

  int16_t* row(size_t number) {
    return reinterpret_cast<int16_t*>(units_.data()) + number * hidden();
  }
  int16_t* units_at(int ply, Side side) { return row(2 * ply + index(side)); }

  uint32_t update_and_sum(const Position* line, int ply, Side side, const int16_t* weights) {
    const Square king = line[ply].king(side);
    const Net::View view = net_->view(side, king);
    uint64_t* keys = keys_[index(side)];
    int known = ply;
    while (keys[known] != line[known].piece_key()) {
      const Square before = known == 0 ? king : line[known - 1].king(side);
      if (rarely(known == 0 || (before != king && net_->view(side, before) != view))) {
        refresh(line[known], side, view, units_at(known, side));
        keys[known] = line[known].piece_key();
      } else {
        --known;
      }
    }
    const int16_t* source = units_at(ply, side);
    for (int next = known + 1; next <= ply; ++next) {
      keys[next] = line[next].piece_key();
      const Change change(line[next - 1], line[next]);
      const int16_t* before = units_at(next - 1, side);
      int16_t* units = units_at(next, side);
      if (next < ply || rarely(change.added_count != 1)) {
        with_change(change, view, before, [&](auto value) { return fill(units, value); });
      } else {
        return with_plain_move(change, view, before, [&](auto value) {
          return sum(weights, [=](size_t i) { return units[i] = static_cast<int16_t>(value(i)); });
        });
      }
    }
    return sum(weights, [=](size_t i) { return source[i]; });
  }

  // Calls `use` with a function that gives each unit after the change.
  template <class Use>
  uint32_t with_plain_move(const Change& change, Net::View view, const int16_t* before,
                           Use use) const {
    const int16_t* to = net_->row(view.feature(change.added[0]));
    const int16_t* from = net_->row(view.feature(change.removed[0]));
    if (change.removed_count == 1)
      return use([=](size_t i) { return before[i] + to[i] - from[i]; });
    const int16_t* victim = net_->row(view.feature(change.removed[1]));
    return use([=](size_t i) { return before[i] + to[i] - from[i] - victim[i]; });
  }

  template <class Use>
  uint32_t with_change(const Change& change, Net::View view, const int16_t* before, Use use) const {
    if (change.added_count == 1) return with_plain_move(change, view, before, use);
    if (change.added_count == 0) return use([=](size_t i) { return before[i]; });
    const auto weights_of = [&](int placement) { return net_->row(view.feature(placement)); };
    const int16_t* to[] = {weights_of(change.added[0]), weights_of(change.added[1])};
    const int16_t* from[] = {weights_of(change.removed[0]), weights_of(change.removed[1])};
    return use([=](size_t i) { return before[i] + to[0][i] + to[1][i] - from[0][i] - from[1][i]; });
  }

  template <class Value>
  uint32_t fill(int16_t* units, Value value) const {
    const size_t count = hidden();
    FH_INDEPENDENT_STEPS
    for (size_t i = 0; i < count; ++i) units[i] = static_cast<int16_t>(value(i));
    return 0;
  }

  // Of activation² × weight.
  template <class Unit>
  uint32_t sum(const int16_t* weights, Unit unit) const {
    uint32_t total = 0;
    const size_t count = hidden();
    FH_INDEPENDENT_STEPS
    for (size_t i = 0; i < count; ++i) {
      const auto active = clamped<int16_t>(unit(i), 0, Net::kActivationOne);
      total += static_cast<uint32_t>(static_cast<int16_t>(active * weights[i]) * active);
    }
    return total;
  }

  // Starts from the last position that was seen from this view, which is usually close.
  void refresh(const Position& position, Side side, Net::View view, int16_t* units) {
    const size_t number =
        view.king_bucket() * kViewsPerBucket + 2 * index(side) + (view.is_mirrored() ? 1 : 0);
    const int16_t* added[64];
    const int16_t* removed[64];
    int added_count = 0;
    int removed_count = 0;
    for (int piece = 0; piece < 12; ++piece) {
      const auto list = [&](Bitboard squares, const int16_t** rows, int& count) {
        while (squares != 0)
          rows[count++] =
              net_->row(view.feature(placement(Piece(piece), take_first_square(squares))));
      };
      Bitboard& before = cached_men_[number].squares[piece];
      const Bitboard now = position.pieces(side_of(Piece(piece)), type_of(Piece(piece)));
      list(now & ~before, added, added_count);
      list(before & ~now, removed, removed_count);
      before = now;
    }
    int16_t* cached = row(kLineRows + number);
    while (added_count + removed_count > 0) {
      const int16_t* to = added_count > 0 ? added[--added_count] : kNoWeights;
      const int16_t* from = removed_count > 0 ? removed[--removed_count] : kNoWeights;
      fill(cached, [=](size_t i) { return cached[i] + to[i] - from[i]; });
    }
    fill(units, [=](size_t i) { return cached[i]; });
  }

  alignas(64) static constexpr int16_t kNoWeights[Net::kMostHidden] = {};

  const Net* net_;
  uint64_t keys_[2][kMaxPly + 1] = {};  // Of the men that each side's row at each ply has summed.
  std::vector<CachedMen> cached_men_;
  std::vector<WeightBlock> units_;  // The line's rows, by ply and then side; then the cache's.
};

}  // namespace foxhound::chess
