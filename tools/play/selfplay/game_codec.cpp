#include "tools/play/selfplay/game_codec.hpp"

#include "book/io/bytes.hpp"

namespace foxhound {
namespace {

constexpr uint32_t kMoreFollows = 0x80;

void append_varint(std::string& bytes, size_t value) {
  for (; value >= kMoreFollows; value >>= 7) bytes += static_cast<char>(value | kMoreFollows);
  bytes += static_cast<char>(value);
}

std::string_view take_bytes(std::string_view& bytes, size_t count) {
  if (count > bytes.size()) throw InputError("a game runs past the end of its block");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

uint32_t take_varint(std::string_view& bytes) {
  uint32_t value = 0;
  for (int shift = 0; shift < 21; shift += 7) {
    const uint32_t byte = static_cast<uint8_t>(take_bytes(bytes, 1)[0]);
    value |= (byte & ~kMoreFollows) << shift;
    if (byte < kMoreFollows) return value;
  }
  throw InputError("a game holds a number that is too long");
}

Move take_move(std::string_view& bytes) {
  const auto bits = number_at<uint16_t>(take_bytes(bytes, 2), 0);
  if (bits >> kMoveBits != 0) throw InputError("a game holds a move code that is too large");
  return Move(bits);
}

// 0, -1, 1, -2 and so on become 0, 1, 2, 3.
uint32_t fold_sign(int value) { return value < 0 ? -2 * value - 1 : 2 * value; }
int unfold_sign(uint32_t value) {
  const auto half = static_cast<int>(value / 2);
  return value % 2 == 0 ? half : -half - 1;
}

}  // namespace

void GameCodec::append(const PlayedGame& game, std::string& bytes) const {
  std::string text = rules_.format_position(game.opening.start);
  if (text == start_text_) text.clear();
  append_varint(bytes, text.size());
  bytes += text;
  append_varint(bytes, static_cast<size_t>(game.result));
  append_varint(bytes, game.opening.moves.size());
  for (const Move move : game.opening.moves) append_number(bytes, static_cast<uint16_t>(move));
  append_varint(bytes, game.plies.size());
  Score expected = Score::kDraw;
  for (const Ply& ply : game.plies) {
    append_number(bytes, static_cast<uint16_t>(ply.move));
    append_varint(bytes, fold_sign(ply.score - expected));
    expected = -ply.score;
  }
}

void GameCodec::take(std::string_view& bytes, PlayedGame& game) const {
  const std::string_view text = take_bytes(bytes, take_varint(bytes));
  Warnings repairs;
  game.opening.start = text.empty() ? start_ : rules_.parse_position(text, repairs);
  const uint32_t result = take_varint(bytes);
  if (result > 2) throw InputError("a game has an unknown result");
  game.result = GameResult(result);
  game.opening.moves.clear();
  for (uint32_t left = take_varint(bytes); left > 0; --left) {
    game.opening.moves.push_back(take_move(bytes));
  }
  game.plies.clear();
  Score expected = Score::kDraw;
  for (uint32_t left = take_varint(bytes); left > 0; --left) {
    const Move move = take_move(bytes);
    const Score score = expected + unfold_sign(take_varint(bytes));
    if (magnitude(points(score)) > points(Score::kWin)) {
      throw InputError("a game has a score that is out of range");
    }
    game.plies.push_back({.move = move, .score = score});
    expected = -score;
  }
}

}  // namespace foxhound
