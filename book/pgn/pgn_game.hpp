#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/games/chess/notation.hpp"

namespace foxhound {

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
// and Result, Variant, SetUp and FEN come from the game itself. Any text is safe in tag values and
// comments; tag names must be PGN symbols.
std::string format_pgn(const PgnGame& game);

}  // namespace foxhound
