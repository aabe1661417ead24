#include "book/io/line_reader.hpp"

#include <gtest/gtest.h>
#include <zlib.h>
#include <zstd.h>

#include <random>
#include <vector>

#include "engine/core/input_error.hpp"

namespace foxhound {
namespace {

using namespace std::string_literals;
using Lines = std::vector<std::string>;

// Hands its bytes over in small pieces, as a pipe may.
class Trickle final : public ByteStream {
 public:
  Trickle(std::string bytes, size_t piece)
      : ByteStream("the pipe"), bytes_(std::move(bytes)), piece_(piece) {}

  size_t bytes_read() const { return offset_; }

 private:
  std::string_view read_chunk() override {
    const std::string_view chunk = std::string_view(bytes_).substr(offset_, piece_);
    offset_ += chunk.size();
    return chunk;
  }

  std::string bytes_;
  size_t piece_;
  size_t offset_ = 0;
};

Lines lines_of(std::string bytes, size_t piece = 1) {
  LineReader reader(std::make_unique<Trickle>(std::move(bytes), piece));
  Lines lines;
  while (const auto line = reader.next()) lines.emplace_back(*line);
  EXPECT_EQ(reader.line_number(), std::ssize(lines));
  return lines;
}

std::string gzipped(std::string text) {
  z_stream zlib{};
  deflateInit2(&zlib, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&zlib, text.size()), '\0');
  zlib.next_in = reinterpret_cast<Bytef*>(text.data());
  zlib.avail_in = text.size();
  zlib.next_out = reinterpret_cast<Bytef*>(packed.data());
  zlib.avail_out = packed.size();
  deflate(&zlib, Z_FINISH);
  packed.resize(zlib.total_out);
  deflateEnd(&zlib);
  return packed;
}

std::string zstd_packed(const std::string& text) {
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
  return packed;
}

TEST(LineReader, TakesEveryLineEndHoweverTheBytesArrive) {
  for (const size_t piece : {1, 2, 3, 100}) {
    EXPECT_EQ(lines_of("a\nb\r\nc\r\rd\0\r\n\ne\x1A"s, piece),
              (Lines{"a", "b", "c", "", "d", "", "e"}));
  }
  EXPECT_EQ(lines_of(""), Lines{});
  EXPECT_EQ(lines_of("a\r\n"), Lines{"a"});
}

TEST(LineReader, DropsByteOrderMarksAndDecodesUtf16) {
  EXPECT_EQ(lines_of("\xEF\xBB\xBFx\n\xEF\xBB\xBFy"), (Lines{"x", "y"}));
  EXPECT_EQ(lines_of("\xFF\xFEx\0\r\0\n\0\xE9\0\x3D\xD8\x00\xDE"s), (Lines{"x", "é😀"}));
  EXPECT_EQ(lines_of("\xFE\xFF\0x\xD8\x3D\0y"s), Lines{"x\uFFFDy"});
  EXPECT_EQ(lines_of("\xFF\xFE\0\0\xE9\0\0\0"s), Lines{"é"});
  EXPECT_THROW(lines_of("\xFF\xFEx\0y"s), InputError);
}

TEST(LineReader, ReadsNoFurtherThanTheLineItReturns) {
  auto pipe = std::make_unique<Trickle>("4\r\nmore", 1);
  const Trickle& watched = *pipe;
  LineReader reader(std::move(pipe));
  EXPECT_EQ(reader.next(), "4");
  EXPECT_EQ(watched.bytes_read(), 2U);
}

TEST(LineReader, UnpacksJoinedArchivesLargerThanItsBuffer) {
  std::mt19937 random(1);
  Lines lines;
  std::string text;
  while (text.size() < 300'000) {
    lines.emplace_back(random() % 200, static_cast<char>('a' + random() % 26));
    text += lines.back() + '\n';
  }
  const std::string head = text.substr(0, 131'072);
  const std::string tail = text.substr(head.size());
  for (const size_t piece : {7, 1'000'000}) {
    EXPECT_EQ(lines_of(gzipped(head) + gzipped(tail) + "\0\0"s, piece), lines);
    EXPECT_EQ(lines_of(zstd_packed(head) + zstd_packed(tail), piece), lines);
  }
}

TEST(LineReader, UnpacksZstdWithALongWindowOrSkippableFrames) {
  // A window of 2 GiB, then one block that is stored as it is.
  const std::string frame = "\x28\xB5\x2F\xFD\x00\xA8\x11\x00\x00x\n"s;
  EXPECT_EQ(lines_of(frame), Lines{"x"});
  EXPECT_EQ(lines_of("\x5E\x2A\x4D\x18\x02\0\0\0no"s + zstd_packed("y\n")), Lines{"y"});
}

TEST(LineReader, RefusesDamagedArchives) {
  const std::string text = "one line\nand another\n";
  for (const std::string& packed : {gzipped(text), zstd_packed(text)}) {
    for (size_t length = 4; length < packed.size(); ++length) {
      EXPECT_THROW(lines_of(packed.substr(0, length)), InputError) << length;
    }
    EXPECT_THROW(lines_of(packed + "trailing text"), InputError);
  }
  std::string flipped = gzipped(text);
  flipped[14] ^= 1;
  EXPECT_THROW(lines_of(flipped), InputError);
  EXPECT_THROW(lines_of("BZh91AY"), InputError);
}

TEST(LineReader, RefusesEndlessLinesAndMissingFiles) {
  EXPECT_THROW(lines_of(std::string((LineReader::kLongestLineMib << 20) + 1, 'x'), 1 << 20),
               InputError);
  EXPECT_THROW(LineReader(FOXHOUND_SOURCE_DIR "/absent.epd"), InputError);
  EXPECT_THROW(LineReader(FOXHOUND_SOURCE_DIR), InputError);
}

}  // namespace
}  // namespace foxhound
