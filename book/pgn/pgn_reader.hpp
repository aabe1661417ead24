#pragma once

#include "book/pgn/pgn_lexer.hpp"

namespace foxhound {

// A game as it was read. If it has an error, `game` holds the moves before that.
struct PgnEntry {
  PgnGame game;
  std::string error;
  Warnings warnings;
  int64_t line = 0;  // Of the error, or else of the game's start.

  // These three are filled only with PgnDetail::kEverything.
  std::vector<PgnNote> preamble;
  std::vector<PgnToken> movetext;
  size_t kept_bytes = 0;

  bool holds_no_game() const { return game.tags.empty() && game.moves.empty() && error.empty(); }
};

// Reads games one at a time. It checks the main line, and not the variations. If it keeps
// everything, an entry may hold no game but only a preamble.
class PgnReader {
 public:
  static constexpr int kDeepestVariation = 1000;
  static constexpr size_t kMostPlies = 100'000;
  static constexpr size_t kMostTags = 1000;
  static constexpr size_t kLongestTagBytes = 65'536;

  explicit PgnReader(LineReader& lines, PgnDetail detail = PgnDetail::kMainLine)
      : lexer_(lines, detail), keeps_everything_(detail == PgnDetail::kEverything) {}

  // Nothing at the end. Throws only what PgnLexer::next does.
  std::optional<PgnEntry> next();

 private:
  void read_tags(PgnEntry& entry);
  void read_moves(PgnEntry& entry);
  void keep_notes_before_next(PgnEntry& entry);
  PgnToken& peek();
  PgnToken take();

  PgnLexer lexer_;
  bool keeps_everything_;
  std::optional<PgnToken> peeked_;
};

}  // namespace foxhound
