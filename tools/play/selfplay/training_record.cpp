#include "tools/play/selfplay/training_record.hpp"

#include "book/io/bytes.hpp"

namespace foxhound {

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

std::string encode_training_header(uint64_t record_count) {
  constexpr uint32_t kVersion = 1;
  std::string header = "FOXHPOSN";
  append_number(header, kVersion);
  append_number(header, uint32_t{0});
  append_number(header, record_count);
  header.resize(sizeof(TrainingRecord));
  return header;
}

}  // namespace foxhound
