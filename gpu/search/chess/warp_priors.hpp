// The policy's opinion of a position's moves, by a warp. It gives the same integers as MovePriors.
#pragma once

#include "eval/chess/policy.hpp"
#include "gpu/search/chess/men.hpp"
#include "gpu/search/chess/packed_units.hpp"

namespace foxhound::gpu::chess_lanes {

class WarpPriors {
  // So many lanes share a row, and so many men are added at once.
  static constexpr int kLanesPerRow = Policy::kUnits / PackedUnits::kUnits;
  static constexpr int kGroups = kLanes / kLanesPerRow;

 public:
  struct alignas(64) Memory {
    int16_t sums[kGroups * Policy::kUnits];
    int8_t units[2 * Policy::kUnits];  // Half is spare, to fill a cache line.
  };

  FH_HD WarpPriors(const Policy* policy, const Record& record, Memory* memory)
      : policy_(record.summary.checkers != 0 ? nullptr : policy),
        view_(record.summary.rights.side(), record.summary.king),
        memory_(memory) {
    if (policy_ == nullptr) return;
    policy_ = unhoisted(policy_);
    memory_ = unhoisted(memory_);
    Warp::each([&](int own_lane) {
      const int lane = unhoisted(own_lane);
      PackedUnits sum{};
      FH_UNROLL_TWICE
      for (int first = 0; first < kLanes; first += kGroups) {
        const uint32_t man = record.men[first + lane / kLanesPerRow];
        const int unit = lane % kLanesPerRow * PackedUnits::kUnits;
        if (man != kCaptured) sum.add(PackedUnits::load(policy_->men[view_.man(man)] + unit));
      }
      sum.store(memory_->sums + lane * PackedUnits::kUnits);
    });
    Warp::for_each(Policy::kUnits, [&](int unit) {
      int sum = 0;
      for (int group = 0; group < kGroups; ++group)
        sum += memory_->sums[group * Policy::kUnits + unit];
      memory_->units[unit] = static_cast<int8_t>(
          clamped<int>(static_cast<int16_t>(sum), -Policy::kActivationOne, Policy::kActivationOne));
    });
  }

  // Each lane may ask about a different move.
  FH_HD int logit(Move move, MoveFacts facts, Pressure pressure) const {
    if (policy_ == nullptr) return 0;
    const int8_t* leaving = policy_->leaving[view_.leaving(move, facts, pressure)];
    const int8_t* entering = policy_->entering[view_.entering(facts, pressure)];
    int sum = 0;
    FH_NO_UNROLL
    for (int first = 0; first < Policy::kUnits; first += PackedBytes::kBytes) {
      const PackedBytes units = PackedBytes::load(memory_->units + first);
      sum = units.dot(PackedBytes::load(leaving + first), sum);
      sum = units.dot(PackedBytes::load(entering + first), sum);
    }
    return sum;
  }

 private:
  const Policy* policy_;
  Policy::View view_;
  Memory* memory_;
};

}  // namespace foxhound::gpu::chess_lanes
