// What a game's author writes between its moves.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace foxhound {

struct PgnNote {
  enum class Kind { kComment, kGlyph };

  Kind kind;
  std::string text;  // A comment without its braces, or a glyph such as $14.
};

// Turns marks such as !?, +- or $14 into glyphs, and those that have no glyph into a comment.
void append_marks(std::vector<PgnNote>& notes, std::string_view marks);

}  // namespace foxhound
