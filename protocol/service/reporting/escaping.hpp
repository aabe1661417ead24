// Users' text stays text in a page or a table. It may have any bytes: see as_utf8.
#pragma once

#include <string>
#include <string_view>

#include "book/io/plain_text.hpp"
#include "engine/core/text.hpp"

namespace foxhound {

// For HTML or SVG.
inline std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char letter : as_utf8(text)) {
    if (letter == '&' || letter == '<' || letter == '>' || letter == '"' || letter == '\'') {
      escaped += "&#" + std::to_string(int{letter}) + ';';
    } else {
      escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return escaped;
}

// As a cell. An apostrophe keeps a spreadsheet from running it as a formula.
inline std::string csv_text(std::string_view text) {
  if (text.empty()) return "";
  const bool is_formula =
      std::string_view("=+-@\t\r").find(text.front()) != text.npos && !parse_integer(text);
  std::string cell = is_formula ? "\"'" : "\"";
  for (const char letter : as_utf8(text)) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

}  // namespace foxhound
