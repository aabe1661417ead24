#include "tools/play/selfplay/game_file.hpp"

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

constexpr uint32_t kGameFileVersion = 1;
constexpr size_t kVersionAt = 8;
constexpr size_t kGameNameAt = 12;
constexpr size_t kGameNameBytes = 32;
constexpr size_t kFileHeaderBytes = 48;

constexpr std::string_view kBlockMarker = "FXGB";
constexpr size_t kBlockSizeAt = 4;
constexpr size_t kOpeningsUsedAt = 8;
constexpr size_t kGamesChecksumAt = 16;
constexpr size_t kBlockHeaderBytes = 24;

// Both kinds of header end with a checksum of themselves.
std::string sealed(std::string header) {
  append_number(header, checksum(header));
  return header;
}

bool is_sealed(std::string_view header) {
  const size_t covered = header.size() - sizeof(uint32_t);
  return checksum(header.substr(0, covered)) == number_at<uint32_t>(header, covered);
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
  for (const PlayedPly& ply : game.plies) {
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

std::string encode_file_header(std::string_view game_name) {
  std::string header(kGameFileMagic);
  append_number(header, kGameFileVersion);
  header += game_name;
  header.resize(kGameNameAt + kGameNameBytes);
  return sealed(std::move(header));
}

std::string encode_block(const GameBlock& block) {
  std::string header(kBlockMarker);
  append_number(header, static_cast<uint32_t>(block.games.size()));
  append_number(header, block.openings_used);
  append_number(header, checksum(block.games));
  return sealed(std::move(header)) + block.games;
}

BlockReader::BlockReader(std::unique_ptr<ByteStream> stream, Warn warn)
    : stream_(std::move(stream)), warn_(std::move(warn)) {
  const std::string_view header = peek(kFileHeaderBytes);
  if (header.size() < kFileHeaderBytes || !header.starts_with(kGameFileMagic)) {
    throw InputError(file_name() + " is not a Foxhound game file");
  }
  if (const auto version = number_at<uint32_t>(header, kVersionAt); version != kGameFileVersion) {
    throw InputError(file_name() + " has format version " + std::to_string(version) +
                     ", and this release reads version " + std::to_string(kGameFileVersion));
  }
  if (!is_sealed(header)) throw InputError(file_name() + " has a damaged header");
  const std::string_view name = header.substr(kGameNameAt, kGameNameBytes);
  game_name_ = name.substr(0, name.find('\0'));
  skip(kFileHeaderBytes);
}

std::optional<GameBlock> BlockReader::next() {
  const uint64_t start = offset_;
  std::optional<uint64_t> unfinished;  // It is a torn tail only if no good block follows.
  for (; !peek(1).empty(); skip(1)) {
    const Found found = inspect();
    if (found == Found::kStartOfBlock && !unfinished) unfinished = offset_;
    if (found != Found::kBlock) continue;
    report_damage(start, offset_);
    const auto size = number_at<uint32_t>(peek(kBlockHeaderBytes), kBlockSizeAt);
    const std::string_view bytes = peek(kBlockHeaderBytes + size);
    GameBlock block{std::string(bytes.substr(kBlockHeaderBytes)),
                    number_at<uint64_t>(bytes, kOpeningsUsedAt)};
    skip(bytes.size());
    return block;
  }
  report_damage(start, unfinished.value_or(offset_));
  if (unfinished) torn_tail_ = unfinished;
  return std::nullopt;
}

BlockReader::Found BlockReader::inspect() {
  const std::string_view header = peek(kBlockHeaderBytes);
  if (!kBlockMarker.starts_with(header.substr(0, kBlockMarker.size()))) return Found::kDamage;
  if (header.size() < kBlockHeaderBytes) return Found::kStartOfBlock;
  const auto size = number_at<uint32_t>(header, kBlockSizeAt);
  const auto expected = number_at<uint32_t>(header, kGamesChecksumAt);
  if (!is_sealed(header) || size > kLargestBlockBytes) return Found::kDamage;
  const std::string_view games = peek(kBlockHeaderBytes + size).substr(kBlockHeaderBytes);
  if (games.size() < size) return Found::kStartOfBlock;
  return checksum(games) == expected ? Found::kBlock : Found::kDamage;
}

void BlockReader::report_damage(uint64_t from, uint64_t to) {
  if (from == to) return;
  ++damaged_stretches_;
  warn_(file_name() + " is damaged from byte " + std::to_string(from) + " to byte " +
        std::to_string(to) + "; the games there are skipped");
}

std::string_view BlockReader::peek(size_t count) {
  while (buffer_.size() - used_ < count) {
    const std::string_view chunk = stream_->read();
    if (chunk.empty()) break;
    buffer_.erase(0, used_);
    used_ = 0;
    buffer_ += chunk;
  }
  return std::string_view(buffer_).substr(used_, count);
}

void BlockReader::skip(size_t count) {
  used_ += count;
  offset_ += count;
}

GameWriter::GameWriter(const std::string& path, const Rules& rules, const Warn& warn)
    : codec_(rules), file_(path, {"a Foxhound game file", [](std::string_view start) {
                                    return start.starts_with(kGameFileMagic);
                                  }}) {
  if (file_.size() == 0) {
    file_.write(encode_file_header(rules.name()));
  } else {
    resume(path, rules, warn);
  }
}

void GameWriter::resume(const std::string& path, const Rules& rules, const Warn& warn) {
  BlockReader reader(open_file(path), warn);
  if (reader.game_name() != rules.name()) {
    throw InputError(reader.file_name() + " holds games of " + in_quotes(reader.game_name()) +
                     ", not " + std::string(rules.name()));
  }
  while (const std::optional<GameBlock> block = reader.next()) {
    block_.openings_used = greater(block_.openings_used, block->openings_used);
  }
  found_damage_ = reader.damaged_stretches() != 0;
  if (const std::optional<uint64_t> tail = reader.torn_tail()) {
    file_.cut(*tail);
    warn(reader.file_name() + " ended with a partly written block, which was cut off");
  }
}

void GameWriter::add(const PlayedGame& game) {
  // Damage loses a whole block, so they are small. The longest game still fits after this many.
  constexpr size_t kUsualBlockBytes = size_t{64} * 1024;
  codec_.append(game, block_.games);
  if (block_.games.size() >= kUsualBlockBytes) flush();
}

void GameWriter::flush() {
  if (block_.games.empty()) return;
  const std::string bytes = encode_block(block_);
  file_.write(bytes);
  bytes_written_ += bytes.size();
  block_.games.clear();
}

}  // namespace foxhound
