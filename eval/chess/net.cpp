#include "eval/chess/net.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <string>

#include "engine/core/input_error.hpp"

extern "C" const char foxhound_net[], foxhound_net_end[];

namespace foxhound::chess {
namespace {

constexpr std::string_view kNetMagic = "FOXHNNUE";

static_assert(std::endian::native == std::endian::little && sizeof(Net) == sizeof(WeightBlock));

bool has_sound_shape(const Net& net) {
  return net.hidden != 0 && net.hidden <= Net::kMostHidden && net.hidden % Net::kHiddenStep == 0 &&
         std::has_single_bit(net.buckets) && net.buckets <= 8 && net.is_mirrored <= 1 &&
         net.king_buckets <= (net.is_mirrored != 0 ? Net::kMostKingBuckets : 1) &&
         std::ranges::max(net.king_bucket_on) < net.king_buckets;
}

size_t file_size(const Net& net, uint32_t version) {
  const size_t rows =
      sizeof(Net) + sizeof(int16_t) * net.hidden * net.output_row(net.buckets, true);
  if (version == 3) return rows + sizeof(int32_t) * Net::kBiasAndScaleSlots + sizeof(Policy);
  return rows + sizeof(int32_t) * (net.buckets + (version == 1 ? 0 : Net::kScales));
}

uint32_t checksum_of(std::string_view file, uint32_t version) {
  file.remove_prefix(version == 1 ? sizeof(Net) : offsetof(Net, king_buckets));
  return crc32_z(0, reinterpret_cast<const Bytef*>(file.data()), file.size());
}

void check_file(const Net& net, std::string_view file) {
  if (net.version < 1 || net.version > 3) {
    throw InputError("it has format version " + std::to_string(net.version) +
                     ", and this release reads versions 1 to 3");
  }
  if (!has_sound_shape(net)) throw InputError("its header is damaged");
  const size_t expected = file_size(net, net.version);
  if (file.size() != expected) {
    throw InputError("it has " + std::to_string(file.size()) + " bytes, but its header calls for " +
                     std::to_string(expected));
  }
  if (checksum_of(file, net.version) != net.checksum)
    throw InputError("its checksum does not match, so it is damaged");
}

void check_ranges(const Net& net) {
  if (std::any_of(net.row(net.output_row(0, true)), net.row(net.output_row(net.buckets, true)),
                  [](int weight) { return magnitude(weight) > Net::kMostOutputWeight; })) {
    throw InputError("an output weight is outside -127 to 127");
  }
  for (int men = 1; men <= Net::kScales; ++men) {
    if (net.scale(men) < 1 || net.scale(men) > Net::kLargestScale)
      throw InputError("a scale is outside 1 to 1000");
  }
  const Policy* policy = net.policy();
  for (int row = 0; policy != nullptr && row < Policy::kRows; ++row) {
    for (const auto* weights : {policy->leaving[row], policy->entering[row]}) {
      if (std::any_of(weights, weights + Policy::kUnits,
                      [](int weight) { return magnitude(weight) > Policy::kMostMoveWeight; }))
        throw InputError("a move weight is outside -63 to 63");
    }
  }
}

}  // namespace

bool is_net_file(std::string_view start) { return start.starts_with(kNetMagic); }

std::shared_ptr<const Weights> parse_net(std::string_view file_contents) {
  if (!is_net_file(file_contents)) throw InputError("it is not a Foxhound net");
  if (file_contents.size() < sizeof(Net)) throw InputError("its header is cut short");
  std::array<int32_t, Net::kScales> version_1_scales;
  version_1_scales.fill(400);
  auto weights = std::make_shared<Weights>(
      (file_contents.size() + sizeof version_1_scales) / sizeof(WeightBlock) + 1);
  auto* bytes = reinterpret_cast<std::byte*>(weights->data());
  std::memcpy(bytes, file_contents.data(), file_contents.size());
  Net& net = *reinterpret_cast<Net*>(bytes);
  if (net.version == 1) {
    net.king_buckets = 1;
    std::ranges::fill(net.king_bucket_on, 0);
    std::memcpy(bytes + file_contents.size(), &version_1_scales, sizeof version_1_scales);
  }
  check_file(net, file_contents);
  check_ranges(net);
  return weights;
}

std::string net_file_with(const Net& net, const Policy* policy) {
  Net header = net;
  header.version = policy == nullptr ? 2 : 3;
  std::string file(reinterpret_cast<const char*>(&net), file_size(net, 2));
  file.resize(file_size(net, header.version));
  if (policy != nullptr) std::memcpy(&file[file.size() - sizeof(Policy)], policy, sizeof(Policy));
  header.checksum = checksum_of(file, header.version);
  std::memcpy(file.data(), &header, sizeof header);
  return file;
}

std::shared_ptr<const Weights> turochamp_weights() {
  static const auto weights = std::make_shared<const Weights>(1);
  return weights;
}

std::shared_ptr<const Weights> built_in_net() {
#ifdef FOXHOUND_HAS_NET
  static const auto weights = parse_net({+foxhound_net, +foxhound_net_end});
  return weights;
#else
  return nullptr;
#endif
}

}  // namespace foxhound::chess
