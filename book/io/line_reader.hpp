#pragma once

#include <cstdint>
#include <optional>

#include "book/io/byte_stream.hpp"
#include "engine/core/text.hpp"

namespace foxhound {

// The lines of a text, which may be compressed, be in UTF-16 or have byte-order marks, and may end
// its lines with LF, CRLF or CR. It never waits for input beyond the line that it returns.
class LineReader {
 public:
  static constexpr size_t kLongestLineMib = 16;

  // "-" is standard input. Throws InputError if the file cannot be opened, and reads nothing yet.
  explicit LineReader(const std::string& path) : LineReader(open_file(path)) {}
  explicit LineReader(std::unique_ptr<ByteStream> stream) : stream_(std::move(stream)) {}

  // Valid until the next call; nothing at the end. Throws InputError if the file cannot be read
  // further, after which it has ended.
  std::optional<std::string_view> next();

  // Makes next() return the last line again.
  void put_back() { repeats_ = true; }

  // Of the last line, from 1.
  int64_t line_number() const { return line_number_; }
  const std::string& name() const { return name_; }

 private:
  bool read_line();
  bool refill();

  std::unique_ptr<ByteStream> stream_;
  std::string name_ = stream_->name();
  std::string_view unread_;
  std::string joined_;  // A line that spans chunks.
  std::string_view line_;
  int64_t line_number_ = 0;
  bool is_decoding_ = false;
  bool follows_cr_ = false;
  bool repeats_ = false;
};

// Its lines, without typography.
TextSource plain_lines(LineReader& lines);
// A file's text in chunks of any size, unpacked and decoded as a LineReader's is.
TextSource text_chunks(const std::string& path);

}  // namespace foxhound
