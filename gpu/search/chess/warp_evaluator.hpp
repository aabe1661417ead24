// Chess evaluation by a warp. It gives the same integer as eval/chess/evaluator.hpp.
#pragma once

#include "engine/search/jobs/job.hpp"
#include "eval/chess/piece_square.hpp"
#include "gpu/runtime/atomics.hpp"
#include "gpu/search/chess/men.hpp"
#include "gpu/search/chess/packed_units.hpp"
#include "gpu/search/chess/warp_turochamp.hpp"

namespace foxhound::gpu::chess_lanes {

// Each side's lanes keep that side's half of the accumulator. With `kIsUsual` it takes only nets as
// wide as the built-in one, which spares the kernel instructions and registers.
template <bool kIsUsual>
class WarpEvaluator {
 public:
  static bool is_usual(const Weights* weights) {
    return weights != nullptr && net_in(weights)->hidden == kUsualHidden;
  }

  static size_t scratch_bytes(const Weights* weights) {
    return weights == nullptr
               ? 0
               : size_t{kJobMaxPly + 1} * 2 * net_in(weights)->hidden * sizeof(int16_t);
  }

  FH_HD WarpEvaluator(const void* weights, void* scratch)
      : net_(static_cast<const Net*>(weights)), accumulators_(static_cast<int16_t*>(scratch)) {}

  // `record` follows its parent's, unless `ply` is zero.
  FH_HD Score evaluate(const Men& men, const Record* record, Side to_move, int ply) const {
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

 private:
  static constexpr uint32_t kUnitsPerRound = kLanesPerSide * PackedUnits::kUnits;
  static_assert(kUnitsPerRound == Net::kHiddenStep);

  static constexpr uint32_t kUsualHidden = 256;

  // What a move does to the features, as a sum over the lanes. Zero changes nothing.
  struct Change {
    static constexpr int kBits = 10;
    static constexpr uint32_t kMask = (1U << kBits) - 1;
    static constexpr uint32_t kOneMover = 1U << 3 * kBits;

    uint32_t word;

    FH_HD static uint32_t of_man(uint32_t before, uint32_t now, bool turns_view) {
      const uint32_t moved = before + (now << kBits) + (turns_view ? 2 * kOneMover : kOneMover);
      const uint32_t changed = now == kCaptured ? (before + 1) << 2 * kBits : moved;
      return before == now ? 0 : changed;
    }

    // After castling, or when a king crosses the mirror.
    FH_HD bool needs_rebuild() const { return word >= 2 * kOneMover; }
    FH_HD uint32_t left() const { return word & kMask; }
    FH_HD uint32_t arrived() const { return word >> kBits & kMask; }
    FH_HD bool captures() const { return (word >> 2 * kBits & kMask) != 0; }
    FH_HD uint32_t captured() const { return greater(word >> 2 * kBits & kMask, 1U) - 1; }
  };

  FH_HD Change change_since(const Record& parent, const Men& men) const {
    return {Warp::reduce_add([&](int lane) {
      const uint32_t before = parent.men[lane];
      const uint32_t now = men.placements[lane];
      const bool is_king = lane % kLanesPerSide == 0;
      const bool crosses = (file_of(Square(before % 64)) ^ file_of(Square(now % 64))) >= 4;
      return Change::of_man(before, now, is_king & crosses & (net_->is_mirrored != 0));
    })};
  }

  FH_HD uint32_t hidden() const { return kIsUsual ? kUsualHidden : net_->hidden; }

  FH_HD uint32_t view(const Record& record, int lane) const {
    return net_->view(side_of_lane(lane), Square(record.men[lane & kLanesPerSide] % 64));
  }

  FH_HD static uint32_t first_unit(int lane) { return lane % kLanesPerSide * PackedUnits::kUnits; }

  FH_HD int16_t* units_of(int lane, int ply) const {
    return accumulators_ + ((2 * ply + index(side_of_lane(lane))) * hidden() + first_unit(lane));
  }

  FH_HD const int16_t* row_of(int lane, uint32_t row) const {
    return net_->feature_weights(0) + (row * hidden() + first_unit(lane));
  }

  FH_HD void rebuild(const Record& record, int ply) const {
    Warp::each([&](int lane) {
      const uint32_t seen = view(record, lane);
      FH_NO_UNROLL
      for (uint32_t unit = 0; unit < hidden(); unit += kUnitsPerRound) {
        PackedUnits sum = PackedUnits::load(row_of(lane, Net::kFeatures) + unit);
        FH_UNROLL_TWICE
        for (const uint32_t man : record.men) {
          if (man != kCaptured) sum.add(PackedUnits::load(row_of(lane, man ^ seen) + unit));
        }
        sum.store(units_of(lane, ply) + unit);
      }
    });
  }

  FH_HD Score infer(const Men& men, const Record* record, Side to_move, int ply) const {
    Change change = change_since(record[ply > 0 ? -1 : 0], men);
    int source_ply = ply - 1;
    if (rarely(ply == 0 || change.needs_rebuild())) {
      rebuild(*record, ply);
      change = {};
      source_ply = ply;
    }
    const int bucket =
        net_->bucket(count_bits(Warp::ballot([&](int lane) { return men.is_alive(lane); })));
    const uint32_t width = hidden();
    const uint32_t sum = Warp::reduce_add([&](int lane) {
      const uint32_t seen = view(*record, lane);
      const int16_t* before = units_of(lane, source_ply);
      const int16_t* left = row_of(lane, change.left() ^ seen);
      const int16_t* arrived = row_of(lane, change.arrived() ^ seen);
      const int16_t* captured = row_of(lane, change.captured() ^ seen);
      const int16_t* weights = row_of(lane, Net::output_row(bucket, side_of_lane(lane) == to_move));
      int16_t* now = units_of(lane, ply);
      // There are too few registers to load two rounds at once.
      prefetch_near(left + kUnitsPerRound);
      prefetch_near(arrived + kUnitsPerRound);
      if (change.captures()) prefetch_near(captured + kUnitsPerRound);
      uint32_t part = 0;
      FH_NO_UNROLL
      for (uint32_t unit = 0; unit < width; unit += kUnitsPerRound) {
        PackedUnits units = PackedUnits::load(before + unit);
        units.add(PackedUnits::load(arrived + unit));
        units.subtract(PackedUnits::load(left + unit));
        if (change.captures()) units.subtract(PackedUnits::load(captured + unit));
        units.store(now + unit);
        part = units.output(PackedUnits::load(weights + unit), part);
      }
      return part;
    });
    return net_->score(sum, bucket);
  }

  const Net* net_;
  int16_t* accumulators_;  // By ply, then side.
};

}  // namespace foxhound::gpu::chess_lanes
