// A game as PGN holds it, and how that is written. Any text is safe in tag values and comments.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/games/chess/notation.hpp"

namespace foxhound {

struct PgnNote {
  enum class Kind { kComment, kGlyph };

  Kind kind;
  std::string text;  // A comment without its braces, or a glyph such as $14.
};

// Turns marks such as !?, +- or $14 into glyphs, and those that have no glyph into a comment.
void append_marks(std::vector<PgnNote>& notes, std::string_view marks);

void append_pgn_tag(std::string& text, std::string_view name, std::string_view value);

// After a space, or on a new line if this one is full.
void append_pgn_word(std::string& text, const std::string& word);

// In braces, and with its line breaks.
std::string format_pgn_comment(std::string comment);

// Black's move has no number if it directly follows White's.
std::string format_numbered_move(const chess::Position& position, Move move, bool follows_move);

struct PgnTag {
  std::string name;
  std::string value;

  bool operator==(const PgnTag&) const = default;
};

// The tags and main line of a chess game.
struct PgnGame {
  std::vector<PgnTag> tags;
  chess::Position start = rules_of<chess::Position>().start().as<chess::Position>();
  bool chess960 = false;
  std::vector<Move> moves;            // Legal, or Move::kNull.
  std::vector<std::string> comments;  // Written after the move of the same index; never read.
  std::string result = "*";           // Or 1-0, 0-1 or 1/2-1/2.

  // The first tag of that name, in any case, or null.
  const PgnTag* find_tag(std::string_view name) const;
};

// The game in PGN's export format, with a blank line after it. The seven standard tags come first,
// and Result, Variant, SetUp and FEN come from the game itself. Tag names must be PGN symbols.
std::string format_pgn(const PgnGame& game);

}  // namespace foxhound
