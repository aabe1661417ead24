#include "book/io/line_reader.hpp"

#include <algorithm>

#include "book/io/plain_text.hpp"
#include "engine/core/input_error.hpp"

namespace foxhound {

std::optional<std::string_view> LineReader::next() {
  if (std::exchange(repeats_, false)) return line_;
  try {
    if (!stream_ || !read_line()) return std::nullopt;
  } catch (const InputError&) {
    stream_.reset();
    throw;
  }
  ++line_number_;
  // Files that were joined have their marks in the middle. DOS ended a file with Ctrl-Z.
  for (const std::string_view mark : {"\x1A", "\xEF\xBB\xBF"}) {
    while (line_.starts_with(mark)) line_.remove_prefix(mark.size());
  }
  while (line_.ends_with('\0') || line_.ends_with('\x1A')) line_.remove_suffix(1);
  return line_;
}

bool LineReader::read_line() {
  joined_.clear();
  while (!unread_.empty() || refill()) {
    if (std::exchange(follows_cr_, false) && unread_.starts_with('\n')) unread_.remove_prefix(1);
    const auto* end = std::find_if(unread_.begin(), unread_.end(),
                                   [](char letter) { return letter == '\n' || letter == '\r'; });
    const std::string_view part(unread_.begin(), end);
    unread_.remove_prefix(part.size());
    if (joined_.size() + part.size() > kLongestLineMib << 20) {
      throw InputError("line " + std::to_string(line_number_ + 1) + " of " + name_ +
                       " is longer than " + std::to_string(kLongestLineMib) + " MiB");
    }
    if (unread_.empty() || !joined_.empty()) joined_ += part;
    if (unread_.empty()) continue;
    follows_cr_ = unread_.starts_with('\r');
    unread_.remove_prefix(1);
    line_ = joined_.empty() ? part : std::string_view(joined_);
    return true;
  }
  line_ = joined_;
  return !joined_.empty();
}

bool LineReader::refill() {
  if (!std::exchange(is_decoding_, true)) stream_ = narrowed(decompressed(std::move(stream_)));
  unread_ = stream_->read();
  return !unread_.empty();
}

TextSource plain_lines(LineReader& lines) {
  return {lines.name(), [&lines, plain = std::string()]() mutable {
            std::optional<std::string_view> line = lines.next();
            if (line && !is_ascii(*line)) line = plain = without_typography(*line);
            return line;
          }};
}

TextSource text_chunks(const std::string& path) {
  const std::shared_ptr<ByteStream> stream = narrowed(decompressed(open_file(path)));
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return {stream->name(),
          [stream, skipped = stream->starts_with(kMark) ? kMark.size() : 0]() mutable {
            const std::string_view chunk = stream->read();
            if (chunk.empty()) return std::optional<std::string_view>();
            return std::optional(chunk.substr(std::exchange(skipped, 0)));
          }};
}

}  // namespace foxhound
