#pragma once

#include <string>
#include <string_view>

#include "book/io/plain_text.hpp"
#include "engine/core/text.hpp"

namespace foxhound {

// A user's text as a cell. An apostrophe keeps a spreadsheet from running it as a formula.
inline std::string csv_text(std::string_view text) {
  if (text.empty()) return "";
  const bool is_formula =
      std::string_view("=+-@\t\r").find(text.front()) != text.npos && !parse_integer(text);
  std::string cell = is_formula ? "\"'" : "\"";
  for (const char letter : as_utf8(text)) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

}  // namespace foxhound
