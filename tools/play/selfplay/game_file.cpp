#include "tools/play/selfplay/game_file.hpp"

#include "book/io/bytes.hpp"

namespace foxhound {
namespace {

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

}  // namespace foxhound
