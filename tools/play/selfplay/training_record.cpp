#include "tools/play/selfplay/training_record.hpp"

#include "book/io/bytes.hpp"

namespace foxhound {

constexpr std::string_view kMagic = "FOXHPOSN";

TrainingRecord TrainingRecord::of(const chess::Position& position, Score score, GameResult result) {
  const Side side = position.side();
  const int flip = 56 * index(side);
  TrainingRecord record;
  record.occupied = flip == 0 ? position.occupied() : __builtin_bswap64(position.occupied());
  int count = 0;
  for (Bitboard left = record.occupied; left != 0; ++count) {
    const auto square = Square(index(take_first_square(left)) ^ flip);
    const uint64_t man = index(position.piece_on(square)) ^ index(side);
    record.men[count / 16] |= man << 4 * (count % 16);
  }
  record.score = static_cast<int16_t>(score);
  record.half_points = static_cast<uint8_t>(foxhound::half_points(result, side));
  record.man_count = static_cast<uint8_t>(count);
  record.kings[0] = static_cast<uint8_t>(index(position.king(side)) ^ flip);
  record.kings[1] = static_cast<uint8_t>(index(position.king(~side)) ^ flip);
  return record;
}

bool is_training_file(std::string_view start) { return start.starts_with(kMagic); }

std::string bullet_bytes(const TrainingRecord& record) {
  // There the colour is a man's top bit, and the other king is seen from its own side.
  constexpr uint64_t kColours = 0x1111111111111111;
  std::string bytes;
  append_number(bytes, record.occupied);
  for (const uint64_t men : record.men)
    append_number(bytes, (men & ~kColours) >> 1 | (men & kColours) << 3);
  append_number(bytes, static_cast<uint16_t>(record.score));
  append_number(bytes, record.half_points);
  append_number(bytes, record.kings[0]);
  append_number(bytes, static_cast<uint8_t>(record.kings[1] ^ 56));
  bytes.resize(sizeof record);
  return bytes;
}

bool is_bullet_file(std::string_view start) {
  if (start.size() < sizeof(TrainingRecord) || !start.substr(0, 32).ends_with({"\0\0\0", 3}))
    return false;
  const auto byte = [&](size_t at) { return static_cast<uint8_t>(start[at]); };
  const auto is_occupied = [&](int square) {
    return square < 64 && (byte(square / 8) >> square % 8 & 1) != 0;
  };
  return byte(26) <= 2 && byte(27) != (byte(28) ^ 56) && is_occupied(byte(27)) &&
         is_occupied(byte(28) ^ 56);
}

std::string encode_training_header(uint64_t record_count) {
  constexpr uint32_t kVersion = 1;
  std::string header(kMagic);
  append_number(header, kVersion);
  append_number(header, uint32_t{0});
  append_number(header, record_count);
  header.resize(sizeof(TrainingRecord));
  return header;
}

}  // namespace foxhound
