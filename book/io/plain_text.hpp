#pragma once

#include <string>
#include <string_view>

namespace foxhound {

bool is_ascii(std::string_view text);

// Bytes that are not UTF-8 are taken as Windows-1252.
std::string as_utf8(std::string_view text);

// Undoes what word processors and web pages do to moves and positions: special spaces, dashes and
// quotes, figurines, and signs such as ½ and ×. The result is UTF-8.
std::string without_typography(std::string_view text);

}  // namespace foxhound
