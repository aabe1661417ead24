#define ZLIB_CONST
#include <bzlib.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <new>

#include "book/io/byte_stream.hpp"
#include "engine/core/input_error.hpp"

namespace foxhound {
namespace {

// Drives a decoder over one archive, or several in a row.
class ArchiveStream : public ByteStream {
 protected:
  struct Progress {
    size_t consumed;
    size_t produced;
    bool archive_ended;
  };

  explicit ArchiveStream(std::unique_ptr<ByteStream> source)
      : ByteStream(source->name()), source_(std::move(source)) {}

  virtual Progress decode(std::string_view input, std::string& output) = 0;

  [[noreturn]] void refuse(const char* reason) const {
    throw InputError(name() + " is a damaged archive: " + reason);
  }

 private:
  std::string_view read_chunk() final {
    for (;;) {
      if (input_.empty() && !decoder_has_more_) {
        input_ = source_->read();
        if (input_.empty() && !between_archives_) refuse("it is cut short");
        if (input_.empty()) return {};
      }
      // Tapes and some copying programs pad a file with zeros.
      while (between_archives_ && input_.starts_with('\0')) input_.remove_prefix(1);
      if (between_archives_ && input_.empty()) continue;
      const Progress progress = decode(input_, output_);
      input_.remove_prefix(progress.consumed);
      between_archives_ = progress.archive_ended;
      decoder_has_more_ = !between_archives_ && progress.produced == output_.size();
      if (progress.produced > 0) return {output_.data(), progress.produced};
    }
  }

  std::unique_ptr<ByteStream> source_;
  std::string_view input_;
  std::string output_ = std::string(kChunkBytes, '\0');
  bool between_archives_ = true;
  bool decoder_has_more_ = false;
};

class GzipStream final : public ArchiveStream {
 public:
  explicit GzipStream(std::unique_ptr<ByteStream> source) : ArchiveStream(std::move(source)) {
    constexpr int kExpectGzipHeader = 16;
    if (inflateInit2(&zlib_, MAX_WBITS + kExpectGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  ~GzipStream() override { inflateEnd(&zlib_); }

 private:
  Progress decode(std::string_view input, std::string& output) override {
    zlib_.next_in = reinterpret_cast<const Bytef*>(input.data());
    zlib_.avail_in = static_cast<uInt>(input.size());
    zlib_.next_out = reinterpret_cast<Bytef*>(output.data());
    zlib_.avail_out = static_cast<uInt>(output.size());
    const int status = inflate(&zlib_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      refuse(zlib_.msg != nullptr ? zlib_.msg : zError(status));
    }
    if (status == Z_STREAM_END) inflateReset(&zlib_);
    return {input.size() - zlib_.avail_in, output.size() - zlib_.avail_out, status == Z_STREAM_END};
  }

  z_stream zlib_{};
};

class Bzip2Stream final : public ArchiveStream {
 public:
  explicit Bzip2Stream(std::unique_ptr<ByteStream> source) : ArchiveStream(std::move(source)) {
    start_archive();
  }
  ~Bzip2Stream() override { BZ2_bzDecompressEnd(&bzip_); }

 private:
  void start_archive() {
    if (BZ2_bzDecompressInit(&bzip_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }

  Progress decode(std::string_view input, std::string& output) override {
    bzip_.next_in = const_cast<char*>(input.data());
    bzip_.avail_in = static_cast<unsigned>(input.size());
    bzip_.next_out = output.data();
    bzip_.avail_out = static_cast<unsigned>(output.size());
    const int status = BZ2_bzDecompress(&bzip_);
    if (status != BZ_OK && status != BZ_STREAM_END) refuse("its bzip2 data is wrong");
    const Progress progress{input.size() - bzip_.avail_in, output.size() - bzip_.avail_out,
                            status == BZ_STREAM_END};
    if (progress.archive_ended) {
      BZ2_bzDecompressEnd(&bzip_);
      start_archive();
    }
    return progress;
  }

  bz_stream bzip_{};
};

class ZstdStream final : public ArchiveStream {
 public:
  explicit ZstdStream(std::unique_ptr<ByteStream> source) : ArchiveStream(std::move(source)) {
    if (!zstd_) throw std::bad_alloc();
    // For `zstd --long=31`. Neither libarchive nor Boost.Iostreams can ask for this.
    ZSTD_DCtx_setParameter(zstd_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

 private:
  Progress decode(std::string_view input, std::string& output) override {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    const size_t status = ZSTD_decompressStream(zstd_.get(), &to, &from);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (ZSTD_isError(status) != 0) refuse(ZSTD_getErrorName(status));
    return {from.pos, to.pos, status == 0};
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

bool is_gzip(ByteStream& source) { return source.starts_with("\x1F\x8B"); }
bool is_bzip2(ByteStream& source) { return source.starts_with("BZh"); }

// It may start with any of the 16 skippable frames.
bool is_zstd(ByteStream& source) {
  for (char kind = 0x50; kind < 0x60; ++kind) {
    if (source.starts_with(kind + std::string("\x2A\x4D\x18"))) return true;
  }
  return source.starts_with("\x28\xB5\x2F\xFD");
}

}  // namespace

bool is_compressed(ByteStream& source) {
  return is_gzip(source) || is_bzip2(source) || is_zstd(source);
}

std::unique_ptr<ByteStream> decompressed(std::unique_ptr<ByteStream> source) {
  if (is_gzip(*source)) return std::make_unique<GzipStream>(std::move(source));
  if (is_bzip2(*source)) return std::make_unique<Bzip2Stream>(std::move(source));
  if (is_zstd(*source)) return std::make_unique<ZstdStream>(std::move(source));
  constexpr std::pair<std::string_view, const char*> kOtherArchives[] = {
      {"PK\x03\x04", "zip"}, {"\xFD\x37zXZ", "xz"}, {"7z\xBC\xAF", "7z"}};
  for (const auto& [magic, format] : kOtherArchives) {
    if (!source->starts_with(magic)) continue;
    throw InputError(source->name() + " is in " + format +
                     " format: unpack it first, or use gzip, bzip2 or zstd");
  }
  return source;
}

}  // namespace foxhound
