// The little-endian fields and checksums of stored formats.
#pragma once

#include <zlib.h>

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace foxhound {

static_assert(std::endian::native == std::endian::little);

template <std::integral T>
void append_number(std::string& bytes, T value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

template <std::integral T>
T number_at(std::string_view bytes, size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof(value));
  return value;
}

// `earlier` is the checksum of the bytes before these.
inline uint32_t checksum(std::string_view bytes, uint32_t earlier = 0) {
  const auto* data = reinterpret_cast<const Bytef*>(bytes.data());
  return static_cast<uint32_t>(crc32_z(earlier, data, bytes.size()));
}

}  // namespace foxhound
