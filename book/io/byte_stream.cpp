#include "book/io/byte_stream.hpp"

#include <system_error>

#include "engine/core/input_error.hpp"
#include "engine/core/platform.hpp"

namespace foxhound {
namespace {

class FileStream final : public ByteStream {
 public:
  FileStream(const std::string& path, std::stop_token stop)
      : ByteStream(path == "-" ? "standard input" : in_quotes(path)),
        file_(path),
        stop_(std::move(stop)) {}

 private:
  std::string_view read_chunk() override {
    constexpr int kStopCheckMilliseconds = 20;
    try {
      while (!stop_.stop_requested()) {
        if (!file_.wait_for_input(kStopCheckMilliseconds)) continue;
        return {buffer_.data(), file_.read_some(buffer_.data(), buffer_.size())};
      }
    } catch (const std::system_error& error) {
      throw InputError("cannot read " + name() + ": " + error.code().message());
    }
    return {};
  }

  ReadableFile file_;
  std::stop_token stop_;
  std::string buffer_ = std::string(kChunkBytes, '\0');
};

class MemoryStream final : public ByteStream {
 public:
  explicit MemoryStream(std::string bytes) : ByteStream("the text"), bytes_(std::move(bytes)) {}

 private:
  std::string_view read_chunk() override {
    const std::string_view chunk = unread_.substr(0, kChunkBytes);
    unread_.remove_prefix(chunk.size());
    return chunk;
  }

  std::string bytes_;
  std::string_view unread_ = bytes_;
};

}  // namespace

std::string_view ByteStream::read() {
  if (!peeked_.empty()) {
    handed_out_ = std::exchange(peeked_, {});
    return handed_out_;
  }
  // A terminal would wait again after its end of input.
  const std::string_view chunk = ended_ ? std::string_view() : read_chunk();
  ended_ = chunk.empty();
  return chunk;
}

bool ByteStream::starts_with(std::string_view prefix) {
  while (!ended_ && peeked_.size() < prefix.size() && prefix.starts_with(peeked_)) {
    const std::string_view chunk = read_chunk();
    ended_ = chunk.empty();
    peeked_ += chunk;
  }
  return peeked_.starts_with(prefix);
}

std::unique_ptr<ByteStream> open_file(const std::string& path, std::stop_token stop) {
  try {
    return std::make_unique<FileStream>(path, std::move(stop));
  } catch (const std::system_error& error) {
    throw InputError("cannot open " + in_quotes(path) + ": " + error.code().message());
  }
}

std::unique_ptr<ByteStream> open_memory(std::string bytes) {
  return std::make_unique<MemoryStream>(std::move(bytes));
}

}  // namespace foxhound
