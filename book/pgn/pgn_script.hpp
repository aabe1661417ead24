// A game with all that its author wrote, ready to be written again with more added.
#pragma once

#include <span>

#include "book/pgn/pgn_reader.hpp"

namespace foxhound {

// Its text keeps the file's bytes. A word is a piece of movetext that is never wrapped.
struct PgnScript {
  using Words = std::vector<std::string>;

  struct Ply {
    Move move;
    Words glyphs;
    Words words;  // Comments and variations.
  };

  std::string preamble;  // Comments from before the game, as whole lines.
  std::vector<PgnTag> tags;
  chess::Position start;
  Words opening;  // Before the first move.
  std::vector<Ply> plies;
  std::string result;  // Empty if there is only a preamble.
  size_t bytes = 0;    // About as much memory as it takes.
};

// Moves that cannot be played stay as a comment. Those of a variation are named in `warnings`.
PgnScript script_of(const PgnEntry& entry, Warnings& warnings);

// What to add to a move of the main line.
struct PgnAnnotation {
  struct Variation {
    std::vector<Move> moves;  // Legal, and at least one.
    std::string comment;      // On the first move.
  };

  std::string glyph;  // Left out if the author has judged the move.
  std::string comment;
  std::vector<Variation> variations;
};

// There is an annotation for each ply. `annotator` is a tag's value, unless the game has that tag.
std::string format_script(const PgnScript& script, std::span<const PgnAnnotation> annotations,
                          std::string_view annotator);

}  // namespace foxhound
