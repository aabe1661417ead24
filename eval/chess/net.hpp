// The chess net, (768 × king buckets → H)×2 → 1 with squared clipped activations, as both devices
// read it. docs/training.md gives the file's layout and the arithmetic.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "engine/core/score.hpp"
#include "engine/search/node/profile.hpp"
#include "eval/chess/policy.hpp"

namespace foxhound::chess {

// The start of a net file, which declares its shape. The weights follow it, so a Net is only ever
// used in place.
struct alignas(64) Net {
  static constexpr int kFeatures = 768;  // In each king bucket.
  static constexpr int kHiddenStep = 128;
  static constexpr int kMostHidden = 2048;
  static constexpr int kBuiltInHidden = 512;  // The GPU has faster kernels for this width.
  static constexpr int kMostKingBuckets = 16;
  static constexpr int kActivationOne = 255;
  static constexpr int kOutputWeightOne = 64;
  static constexpr int kMostOutputWeight = 127;  // So that activation × weight fits 16 bits.
  static constexpr int kScales = 32;
  static constexpr int kLargestScale = 1000;
  static constexpr int kBiasAndScaleSlots = 48;  // With the zeros that align a policy after them.

  // How one side sees the board from its king's square: its own men as White's, and with a
  // mirrored net its king on files a to d.
  struct View {
    uint32_t word;

    FH_HD uint32_t feature(uint32_t placement) const {
      return (placement ^ (word & 127)) + (word & ~127U);
    }
    FH_HD uint32_t king_bucket() const { return word / kFeatures; }
    FH_HD bool is_mirrored() const { return (word & 1) != 0; }
    FH_HD bool operator==(View other) const { return word == other.word; }
  };

  char magic[8];
  uint32_t version;
  uint32_t hidden;
  uint32_t buckets;
  uint32_t is_mirrored;
  uint32_t checksum;
  uint32_t king_buckets;
  uint8_t king_bucket_on[32];  // By rank, then the distance from the nearer edge.

  // No file may have zero units, which leaves that value to select the one other evaluation.
  FH_HD bool stands_for_turochamp() const { return hidden == 0; }

  // The weights are rows of `hidden` numbers: the features', the bias, then the output's.
  FH_HD const int16_t* row(uint32_t number) const {
    return reinterpret_cast<const int16_t*>(this + 1) + number * hidden;
  }
  FH_HD uint32_t bias_row() const { return king_buckets * kFeatures; }
  FH_HD uint32_t output_row(uint32_t bucket, bool for_side_to_move) const {
    return bias_row() + 1 + 2 * bucket + (for_side_to_move ? 0 : 1);
  }

  FH_HD const int32_t* output_biases() const {
    return reinterpret_cast<const int32_t*>(row(output_row(buckets, true)));
  }

  // The points that one unit of output is worth with this many men.
  FH_HD int scale(int men) const { return output_biases()[buckets + lesser(men, +kScales) - 1]; }

  // Null before version 3.
  FH_HD const Policy* policy() const {
    return version < 3 ? nullptr
                       : reinterpret_cast<const Policy*>(output_biases() + kBiasAndScaleSlots);
  }

  FH_HD View view(Side side, Square king) const {
    const uint32_t turn = side == kWhite ? 0 : 64 | 56;
    const uint32_t flip = turn | (is_mirrored != 0 && file_of(king) >= 4 ? 7 : 0);
    const uint32_t seen = index(king) ^ flip;
    return {king_bucket_on[(seen >> 1 & 28) | (seen & 3)] * kFeatures + flip};
  }

  FH_HD int bucket(int men) const { return lesser(men - 1, 31) * static_cast<int>(buckets) >> 5; }

  // `sum` is of activation² × weight over both sides, wrapping.
  FH_HD Score score(uint32_t sum, int men) const {
    constexpr int kUnit = kActivationOne * kOutputWeightOne;
    // Within this the product below fits 32 bits.
    constexpr int64_t kLargest = 100 * kUnit;
    const int64_t output =
        int64_t{static_cast<int32_t>(sum) / kActivationOne} + output_biases()[bucket(men)];
    return as_evaluation(static_cast<int>(clamped(output, -kLargest, +kLargest)) * scale(men) /
                         kUnit);
  }
};

bool is_net_file(std::string_view start);

// Reads versions 1 to 3. Throws InputError, saying what is wrong.
std::shared_ptr<const Weights> parse_net(std::string_view file_contents);

// The contents of a file with this net's evaluation, and that policy or none.
std::string net_file_with(const Net& net, const Policy* policy);

// Null if the build has none.
std::shared_ptr<const Weights> built_in_net();

std::shared_ptr<const Weights> turochamp_weights();

inline const Net* net_in(const Weights* weights) {
  return weights == nullptr ? nullptr : reinterpret_cast<const Net*>(weights->data());
}

}  // namespace foxhound::chess
