// From bytes to text.
#pragma once

#include <string>
#include <string_view>

namespace foxhound {

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);

// What the charset cannot read becomes U+FFFD. Throws InputError for an unknown charset.
std::string decoded(std::string_view text, const std::string& charset);

// For showing a text of no stated charset: if it is not UTF-8, it is taken as Windows-1252.
std::string as_utf8(std::string_view text);

// Undoes what word processors and web pages do to moves and positions: special spaces, dashes and
// quotes, figurines, and signs such as ½ and ×. The result is UTF-8.
std::string without_typography(std::string_view text);

}  // namespace foxhound
