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
    for (const Side side : {kWhite, kBlack}) {
      for (int king = 0; king < 64; ++king)
        views_[index(side)][king] = net.view(side, Square(king));
    }
    for (size_t view = 0; view < cached_men_.size(); ++view)
      std::copy_n(net.row(net.bias_row()), hidden(), row(kLineRows + view));
  }

  // Of `line[ply]`. Each position of the line is one move, or a pass, after the one before.
  Score evaluate(const Position* line, int ply) {
    const Position& position = line[ply];
    const Change change(line[greater(ply - 1, 0)], position);
    const Step ours = last_step(line, ply, position.side(), change);
    const Step theirs = last_step(line, ply, ~position.side(), change);
    const int16_t* weights = net_->row(net_->output_row(net_->bucket(position.men()), true));
    const uint32_t sum = change.removed_count == 2 ? take_and_sum<true>(ours, theirs, weights)
                                                   : take_and_sum<false>(ours, theirs, weights);
    return net_->score(sum, position.men());
  }

 private:
  static constexpr size_t kLineRows = size_t{2} * (kMaxPly + 1);
  static constexpr size_t kViewsPerBucket = 4;

  // Shows the compiler that no loop has a remainder.
  size_t hidden() const { return size_t{net_->hidden} / Net::kHiddenStep * Net::kHiddenStep; }

  int16_t* row(size_t number) {
    return reinterpret_cast<int16_t*>(units_.data()) + number * hidden();
  }
  int16_t* units_at(int ply, Side side) { return row(2 * ply + index(side)); }

  // The rows by which a side's units follow from earlier ones.
  struct Step {
    int16_t* units;
    const int16_t* before;
    const int16_t* to = kNoWeights;
    const int16_t* from = kNoWeights;
    const int16_t* victim = kNoWeights;
  };

  // Brings the side's rows up to date, but for the step that it returns.
  Step last_step(const Position* line, int ply, Side side, const Change& change) {
    const Square king = line[ply].king(side);
    const Net::View view = views_[index(side)][index(king)];
    const auto keeps_view = [&](int at) {
      return at > 0 && views_[index(side)][index(line[at - 1].king(side))] == view;
    };
    uint64_t* keys = keys_[index(side)];
    int16_t* units = units_at(ply, side);
    const bool is_plain = change.added_count == 1 && keeps_view(ply);
    const int wanted = is_plain ? ply - 1 : ply;
    int known = wanted;
    while (keys[known] != line[known].piece_key()) {
      if (keeps_view(known)) {
        --known;
      } else {
        refresh(line[known], side, view, units_at(known, side));
        keys[known] = line[known].piece_key();
      }
    }
    for (int next = known + 1; next <= wanted; ++next) {
      keys[next] = line[next].piece_key();
      const Change earlier(line[next - 1], line[next]);
      const int16_t* before = units_at(next - 1, side);
      const int16_t* to[] = {weights_if(earlier.added_count > 0, view, earlier.added[0]),
                             weights_if(earlier.added_count > 1, view, earlier.added[1])};
      const int16_t* from[] = {weights_if(earlier.removed_count > 0, view, earlier.removed[0]),
                               weights_if(earlier.removed_count > 1, view, earlier.removed[1])};
      fill(units_at(next, side),
           [=](size_t i) { return before[i] + to[0][i] + to[1][i] - from[0][i] - from[1][i]; });
    }
    if (!is_plain) return {units, units};
    keys[ply] = line[ply].piece_key();
    const auto weights_of = [&](int placement) { return net_->row(view.feature(placement)); };
    return {units, units_at(ply - 1, side), weights_of(change.added[0]),
            weights_of(change.removed[0]), weights_of(change.removed[1])};
  }

  // Adding zeros costs less than a branch would.
  const int16_t* weights_if(bool is_used, Net::View view, int placement) const {
    const int16_t* rows[] = {kNoWeights, net_->row(view.feature(placement))};
    return rows[is_used ? 1 : 0];
  }

  // Takes both steps, and returns the sum of activation² × weight.
  template <bool kCaptures>
  uint32_t take_and_sum(Step ours, Step theirs, const int16_t* weights) const {
    const size_t count = hidden();
    const auto term = [](const Step& step, size_t i, int16_t weight) {
      const auto unit = static_cast<int16_t>(step.before[i] + step.to[i] - step.from[i] -
                                             (kCaptures ? step.victim[i] : 0));
      step.units[i] = unit;
      const auto active = clamped<int16_t>(unit, 0, Net::kActivationOne);
      return static_cast<uint32_t>(static_cast<int16_t>(active * weight) * active);
    };
    uint32_t our_sum = 0;
    uint32_t their_sum = 0;
    FH_INDEPENDENT_STEPS
    for (size_t i = 0; i < count; ++i) {
      our_sum += term(ours, i, weights[i]);
      their_sum += term(theirs, i, weights[count + i]);
    }
    return our_sum + their_sum;
  }

  template <class Value>
  void fill(int16_t* units, Value value) const {
    const size_t count = hidden();
    FH_INDEPENDENT_STEPS
    for (size_t i = 0; i < count; ++i) units[i] = static_cast<int16_t>(value(i));
  }

  // Starts from the last position that was seen from this view, which is usually close.
  void refresh(const Position& position, Side side, Net::View view, int16_t* units) {
    const size_t number =
        view.king_bucket() * kViewsPerBucket + 2 * index(side) + (view.is_mirrored() ? 1 : 0);
    Position& before = cached_men_[number];
    Bitboard changed = before.pieces(kWhite) ^ position.pieces(kWhite);
    for (uint32_t type = kPawn; type <= kKing; ++type)
      changed |= before.pieces(PieceType(type)) ^ position.pieces(PieceType(type));
    Bitboard left = changed & before.occupied();
    Bitboard arrived = changed & position.occupied();
    const auto take = [&](const Position& holder, Bitboard& squares) {
      const int placement = Change::placement_on(holder, first_square(squares | bit(Square(63))));
      const int16_t* weights = weights_if(squares != 0, view, placement);
      squares &= squares - 1;
      return weights;
    };
    int16_t* cached = row(kLineRows + number);
    do {
      const int16_t* to[] = {take(position, arrived), take(position, arrived)};
      const int16_t* from[] = {take(before, left), take(before, left)};
      fill(units, [=](size_t i) {
        return cached[i] =
                   static_cast<int16_t>(cached[i] + to[0][i] + to[1][i] - from[0][i] - from[1][i]);
      });
    } while ((left | arrived) != 0);
    before = position;
  }

  alignas(64) static constexpr int16_t kNoWeights[Net::kMostHidden] = {};

  const Net* net_;
  Net::View views_[2][64];              // By side and its king's square.
  uint64_t keys_[2][kMaxPly + 1] = {};  // Of the men that each side's row at each ply has summed.
  std::vector<Position> cached_men_;    // What each row of the refresh cache has summed.
  std::vector<WeightBlock> units_;      // The line's rows, by ply and then side; then the cache's.
};

}  // namespace foxhound::chess
