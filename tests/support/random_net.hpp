#pragma once

#include <zlib.h>

#include <algorithm>
#include <string>
#include <vector>

#include "engine/core/random.hpp"

namespace foxhound::testing {

// A net with random weights, as the format's documentation lays it out.
struct RandomNet {
  uint32_t hidden;
  uint32_t buckets;
  uint32_t is_mirrored;
  uint32_t king_buckets;  // Zero for a file of version 1.
  std::vector<uint8_t> king_layout = std::vector<uint8_t>(32);
  std::vector<int16_t> features;  // With the bias as the last row.
  std::vector<int16_t> outputs;
  std::vector<int32_t> biases;
  std::vector<int32_t> scales = std::vector<int32_t>(32, 400);
  // The policy, which makes it a file of version 3.
  std::vector<int16_t> policy_men;
  std::vector<int8_t> policy_moves;

  RandomNet(uint32_t hidden_units, uint32_t bucket_count, bool mirrored, uint64_t seed,
            uint32_t king_bucket_count = 0)
      : hidden(hidden_units),
        buckets(bucket_count),
        is_mirrored(mirrored ? 1 : 0),
        king_buckets(king_bucket_count),
        features((768 * std::max(king_buckets, 1U) + 1) * size_t{hidden}),
        outputs(size_t{2} * buckets * hidden),
        biases(buckets) {
    Random random(seed);
    for (int16_t& weight : features) weight = static_cast<int16_t>(random.below(121) - 58);
    for (int16_t& weight : outputs)
      weight = static_cast<int16_t>(random.below(16) == 0 ? random.below(255) - 127
                                                          : random.below(21) - 10);
    for (int32_t& bias : biases) bias = random.below(4001) - 2000;
    if (king_buckets == 0) return;
    for (uint8_t& bucket : king_layout) bucket = random.below(king_buckets);
    for (int32_t& scale : scales) scale = 200 + random.below(200);
  }

  RandomNet with_policy(uint64_t seed) const {
    RandomNet net = *this;
    Random random(seed);
    net.policy_men.resize(size_t{768} * 64);
    net.policy_moves.resize(size_t{2} * 768 * 64);
    for (int16_t& weight : net.policy_men) weight = static_cast<int16_t>(random.below(61) - 29);
    for (int8_t& weight : net.policy_moves) weight = static_cast<int8_t>(random.below(127) - 63);
    return net;
  }

  std::string file() const {
    const auto bytes = [](const auto& values) {
      return std::string(reinterpret_cast<const char*>(values.data()),
                         values.size() * sizeof(values[0]));
    };
    const std::string kings = bytes(std::vector{king_buckets}) + bytes(king_layout);
    const std::string weights = bytes(features) + bytes(outputs) + bytes(biases);
    const uint32_t version = king_buckets == 0 ? 1 : policy_men.empty() ? 2 : 3;
    std::string summed = version == 1 ? weights : kings + weights + bytes(scales);
    if (version == 3)
      summed += std::string(64 - 4 * buckets, '\0') + bytes(policy_men) + bytes(policy_moves);
    const auto checksum = static_cast<uint32_t>(
        crc32_z(0, reinterpret_cast<const Bytef*>(summed.data()), summed.size()));
    return "FOXHNNUE" + bytes(std::vector{version, hidden, buckets, is_mirrored, checksum}) +
           (version == 1 ? kings + summed : summed);
  }
};

}  // namespace foxhound::testing
