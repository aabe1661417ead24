// The chess net, (768 → H)×2 → 1 with squared clipped activations, as both devices read it.
#pragma once

#include <memory>
#include <string_view>

#include "engine/core/score.hpp"
#include "engine/games/chess/types.hpp"
#include "engine/search/node/profile.hpp"

namespace foxhound::chess {

// The start of a net file. The weights follow it, so a Net is only ever used in place.
struct alignas(64) Net {
  static constexpr int kFeatures = 768;
  static constexpr int kHiddenStep = 128;
  static constexpr int kMostHidden = 2048;
  static constexpr int kActivationOne = 255;
  static constexpr int kOutputWeightOne = 64;
  static constexpr int kMostOutputWeight = 127;  // So that activation × weight fits 16 bits.
  static constexpr int kPointsPerUnit = 400;

  char magic[8];
  uint32_t version;
  uint32_t hidden;
  uint32_t buckets;
  uint32_t is_mirrored;
  uint32_t checksum;

  // No file may have zero units, which leaves that value to select the one other evaluation.
  FH_HD bool stands_for_turochamp() const { return hidden == 0; }

  FH_HD const int16_t* feature_weights(int feature) const {
    return reinterpret_cast<const int16_t*>(this + 1) + static_cast<uint32_t>(feature) * hidden;
  }

  FH_HD const int16_t* feature_bias() const { return feature_weights(kFeatures); }

  FH_HD static int output_row(int bucket, bool for_side_to_move) {
    return kFeatures + 1 + 2 * bucket + (for_side_to_move ? 0 : 1);
  }

  FH_HD const int16_t* output_weights(int bucket, bool for_side_to_move) const {
    return feature_weights(output_row(bucket, for_side_to_move));
  }

  FH_HD const int32_t* output_biases() const {
    return reinterpret_cast<const int32_t*>(output_weights(static_cast<int>(buckets), true));
  }

  // A side sees the placement `p` as the feature `p ^ view`: its own men as White's, and with a
  // mirrored net its king on files a to d.
  FH_HD int view(Side side, Square king) const {
    return (side == kWhite ? 0 : 64 | 56) | (is_mirrored != 0 && file_of(king) >= 4 ? 7 : 0);
  }

  FH_HD int bucket(int men) const { return lesser(men - 1, 31) * static_cast<int>(buckets) >> 5; }

  // `sum` is of activation² × weight over both sides, wrapping.
  FH_HD Score score(uint32_t sum, int bucket) const {
    constexpr int kUnit = kActivationOne * kOutputWeightOne;
    // Beyond this the score is clamped anyway; within it the product below fits 32 bits.
    constexpr int64_t kLargest = 100 * kUnit;
    const int64_t output =
        int64_t{static_cast<int32_t>(sum) / kActivationOne} + output_biases()[bucket];
    return as_evaluation(static_cast<int>(clamped(output, -kLargest, +kLargest)) * kPointsPerUnit /
                         kUnit);
  }
};

// Throws InputError, saying what is wrong.
std::shared_ptr<const Weights> parse_net(std::string_view file_contents);

// Null if the build has none.
std::shared_ptr<const Weights> built_in_net();

std::shared_ptr<const Weights> turochamp_weights();

inline const Net* net_in(const Weights* weights) {
  return weights == nullptr ? nullptr : reinterpret_cast<const Net*>(weights->data());
}

}  // namespace foxhound::chess
