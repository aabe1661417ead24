// For the files that write reports: fmt, and escaping.
#pragma once

// So that the program needs no libfmt.
#define FMT_HEADER_ONLY
#include <spdlog/fmt/fmt.h>

#include <string>
#include <string_view>

namespace foxhound {

// A user's text, to put in HTML or SVG.
inline std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '&' || letter == '<' || letter == '>' || letter == '"' || letter == '\'') {
      escaped += "&#" + std::to_string(int{letter}) + ';';
    } else {
      escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return escaped;
}

}  // namespace foxhound
