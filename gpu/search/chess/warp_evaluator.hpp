// Chess evaluation by a warp. It gives the same integer as eval/chess/evaluator.hpp.
#pragma once

#include "engine/search/jobs/job.hpp"
#include "eval/chess/piece_square.hpp"
#include "gpu/search/chess/men.hpp"
#include "gpu/search/chess/packed_units.hpp"
#include "gpu/search/chess/warp_priors.hpp"
#include "gpu/search/chess/warp_turochamp.hpp"

namespace foxhound::gpu::chess_lanes {

// Each side's lanes keep that side's half of the accumulator. With `kIsUsual` it takes only nets as
// wide as the built-in one, which spares the kernel instructions and registers.
template <bool kIsUsual>
class WarpEvaluator {
 public:
  static bool is_usual(const Weights* weights) {
    return weights != nullptr && net_in(weights)->hidden == Net::kBuiltInHidden;
  }

  static size_t scratch_bytes(const Weights* weights) {
    return weights == nullptr
               ? 0
               : sizeof(WarpPriors::Memory) +
                     size_t{kJobMaxPly + 1} * 2 * net_in(weights)->hidden * sizeof(int16_t);
  }

  FH_HD WarpEvaluator(const void* weights, void* scratch)
      : net_(static_cast<const Net*>(weights)),
        scratch_(static_cast<WarpPriors::Memory*>(scratch)) {}

  // `record` follows its parent's, unless `ply` is zero.
  FH_HD Score evaluate(const Men& men, Record* record, Side to_move, int ply) const {
    if (kIsUsual || net_ != nullptr) {
      if (!kIsUsual && rarely(net_->stands_for_turochamp()))
        return turochamp_score(men, record->summary);
      return infer(men, record, to_move, ply);
    }
    const auto terms = per_lane(
        [&](int lane) { return piece_square_term(static_cast<int>(men.placements[lane])); });
    return piece_square_score(
        {static_cast<int32_t>(Warp::reduce_add([&](int lane) { return terms[lane].packed; })),
         static_cast<int32_t>(Warp::reduce_add([&](int lane) { return terms[lane].phase; }))},
        to_move);
  }

  FH_HD WarpPriors priors(const Record& record) const {
    return {kIsUsual || net_ != nullptr ? net_->policy() : nullptr, record, scratch_};
  }

 private:
  static constexpr uint32_t kUnitsPerRound = kLanesPerSide * PackedUnits::kUnits;
  static_assert(kUnitsPerRound == Net::kHiddenStep);

  // What a move does to the features, as a sum over the lanes. Zero changes nothing.
  struct Change {
    static constexpr int kBits = 10;
    static constexpr uint32_t kMask = (1U << kBits) - 1;
    static constexpr uint32_t kOneMover = 1U << 3 * kBits;

    uint32_t word;

    FH_HD static uint32_t of_man(uint32_t before, uint32_t now) {
      const uint32_t moved = before + (now << kBits) + kOneMover;
      const uint32_t changed = now == kCaptured ? (before + 1) << 2 * kBits : moved;
      return before == now ? 0 : changed;
    }

    FH_HD bool castles() const { return word >= 2 * kOneMover; }
    FH_HD uint32_t left() const { return word & kMask; }
    FH_HD uint32_t arrived() const { return word >> kBits & kMask; }
    FH_HD bool captures() const { return (word >> 2 * kBits & kMask) != 0; }
    FH_HD uint32_t captured() const { return greater(word >> 2 * kBits & kMask, 1U) - 1; }
  };

  FH_HD uint32_t hidden() const { return kIsUsual ? Net::kBuiltInHidden : net_->hidden; }

  FH_HD Net::View view(const Record& record, int lane) const {
    return net_->view(side_of_lane(lane), Square(record.men[lane & kLanesPerSide] % 64));
  }

  FH_HD static uint32_t first_unit(int lane) { return lane % kLanesPerSide * PackedUnits::kUnits; }

  FH_HD int16_t* units_of(Side side, int ply) const {
    return reinterpret_cast<int16_t*>(scratch_ + 1) + (2 * ply + index(side)) * hidden();
  }

  FH_HD const int16_t* row(uint32_t number) const { return net_->row(0) + number * hidden(); }

  // All lanes work for the one side. Its lockstep group waits meanwhile, so four loads are kept in
  // flight: two parts each of two men's rows.
  FH_HD void rebuild(const Men& men, const Record& record, Side side, int ply) const {
    constexpr uint32_t kPart = kLanes * PackedUnits::kUnits;
    const Net::View seen = view(record, index(side) * kLanesPerSide);
    const auto rows =
        per_lane([&](int lane) { return hidden() * seen.feature(men.placements[lane]); });
    const uint32_t alive = Warp::ballot([&](int lane) { return men.is_alive(lane); });
    FH_NO_UNROLL
    for (uint32_t first = 0; first < hidden(); first += 2 * kPart) {
      // Past the end of a row, lanes repeat the work of others.
      const auto unit = [&](int part, int lane) {
        const uint32_t wanted = first + part * kPart + lane * PackedUnits::kUnits;
        return kIsUsual ? wanted : lesser(wanted, hidden() - PackedUnits::kUnits);
      };
      const auto starts = per_lane([&](int lane) { return unhoisted(row(0) + unit(0, lane)); });
      const auto load = [&](uint32_t offset, int part, int lane) {
        return PackedUnits::load(starts[lane] + offset + (unit(part, lane) - unit(0, lane)));
      };
      PerLane<PackedUnits> sums[2];
      const auto add = [&](auto... offsets) {
        Warp::each([&](int lane) {
          for (int part = 0; part < 2; ++part)
            (sums[part][lane].add(load(offsets, part, lane)), ...);
        });
      };
      uint32_t left = alive;
      const auto next_row = [&] { return Warp::from_lane(take_last_lane(left), rows); };
      Warp::each([&](int lane) {
        for (int part = 0; part < 2; ++part)
          sums[part][lane] = load(net_->bias_row() * hidden(), part, lane);
      });
      if (count_bits(alive) % 2 != 0) add(next_row());
      FH_NO_UNROLL
      while (left != 0) add(next_row(), next_row());  // NOLINT(bugprone-infinite-loop)
      Warp::each([&](int lane) {
        for (int part = 0; part < 2; ++part)
          sums[part][lane].store(units_of(side, ply) + unit(part, lane));
      });
    }
    Warp::sync();
  }

  FH_HD Score infer(const Men& men, Record* record, Side to_move, int ply) const {
    const Record& parent = record[ply > 0 ? -1 : 0];
    const Change change{Warp::reduce_add(
        [&](int lane) { return Change::of_man(parent.men[lane], men.placements[lane]); })};
    // The lanes whose units at this ply need no update.
    uint32_t current = 0;
    if (rarely(ply == 0 || type_of(Piece(change.left() / 64)) == kKing || change.castles())) {
      current = ply == 0 || change.castles() ? kAllLanes : Warp::ballot([&](int lane) {
        return view(parent, lane) != view(*record, lane);
      });
      FH_NO_UNROLL
      for (uint32_t stale = ply == 0 && record->has_accumulators ? 0 : current; stale != 0;) {
        const Side side = side_of_lane(lowest_bit(stale));
        rebuild(men, *record, side, ply);
        stale &= ~lanes_of(side);
      }
      if (ply == 0) Warp::once([&] { record->has_accumulators = true; });
    }
    const int man_count = count_bits(Warp::ballot([&](int lane) { return men.is_alive(lane); }));
    const uint32_t sum = Warp::reduce_add([&](int lane) {
      const bool is_current = has_lane(current, lane);
      const Side side = side_of_lane(lane);
      return update_and_sum(lane, is_current ? Change{} : change, view(*record, lane),
                            units_of(side, is_current ? ply : ply - 1), units_of(side, ply),
                            row(net_->output_row(net_->bucket(man_count), side == to_move)));
    });
    return net_->score(sum, man_count);
  }

  // One lane's share.
  FH_HD uint32_t update_and_sum(int lane, Change change, Net::View seen, const int16_t* before,
                                int16_t* now, const int16_t* weights) const {
    // Each is this lane's own, so that the rounds need little arithmetic to find their units.
    const auto share = [&](auto* units) { return unhoisted(units + first_unit(lane)); };
    const int16_t* left = share(row(seen.feature(change.left())));
    const int16_t* arrived = share(row(seen.feature(change.arrived())));
    const int16_t* captured = share(row(seen.feature(change.captured())));
    before = share(before);
    now = share(now);
    weights = share(weights);
    uint32_t sum = 0;
    FH_NO_UNROLL
    for (uint32_t unit = 0; unit < hidden(); unit += kUnitsPerRound) {
      const PackedUnits output_weights = PackedUnits::load(weights + unit);
      PackedUnits units = PackedUnits::load(before + unit);
      units.add(PackedUnits::load(arrived + unit));
      units.subtract(PackedUnits::load(left + unit));
      if (change.captures()) units.subtract(PackedUnits::load(captured + unit));
      units.store(now + unit);
      sum = units.output(output_weights, sum);
    }
    return sum;
  }

  const Net* net_;
  WarpPriors::Memory* scratch_;  // The accumulators follow it, by ply and then side.
};

}  // namespace foxhound::gpu::chess_lanes
