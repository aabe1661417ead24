// Bytes from a file, a pipe or memory. Every fault is an InputError that names the file.
#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

namespace foxhound {

class ByteStream {
 public:
  explicit ByteStream(std::string name) : name_(std::move(name)) {}
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  virtual ~ByteStream() = default;

  // For messages: the quoted path, or "standard input".
  const std::string& name() const { return name_; }

  // Whatever has arrived, waiting only if nothing has. Empty at the end. Valid until the next call.
  std::string_view read();

  // Consumes nothing, and waits for more bytes only while those it has agree with `prefix`.
  bool starts_with(std::string_view prefix);

 protected:
  static constexpr size_t kChunkBytes = size_t{64} * 1024;

  virtual std::string_view read_chunk() = 0;

 private:
  std::string name_;
  std::string peeked_;
  std::string handed_out_;
  bool ended_ = false;
};

// The bytes as they are stored; "-" is standard input. A request to `stop` ends the stream early,
// even while it waits on a pipe.
std::unique_ptr<ByteStream> open_file(const std::string& path, std::stop_token stop = {});

std::unique_ptr<ByteStream> open_memory(std::string bytes);

// Unpacks gzip, bzip2 and zstd, which it knows by their first bytes. Other data passes through.
std::unique_ptr<ByteStream> decompressed(std::unique_ptr<ByteStream> source);

// Whether it would unpack this. Consumes nothing.
bool is_compressed(ByteStream& source);

// Turns UTF-16 and UTF-32 into UTF-8. Other text passes through.
std::unique_ptr<ByteStream> narrowed(std::unique_ptr<ByteStream> source);

}  // namespace foxhound
