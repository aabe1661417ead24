// The system's conversion of a charset to UTF-8: iconv, or Windows's code pages.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace foxhound {

inline constexpr std::string_view kReplacementCharacter = "\uFFFD";

class Decoder {
 public:
  virtual ~Decoder() = default;

  // Leaves an unfinished last character of UTF-16 or UTF-32 in `bytes`, and may of other charsets.
  virtual std::string take(std::string& bytes) = 0;
};

// `unit` is the size of the charset's shortest character. Null if the charset is unknown.
std::unique_ptr<Decoder> open_decoder(const std::string& charset, size_t unit);

}  // namespace foxhound
