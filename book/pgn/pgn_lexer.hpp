#pragma once

#include <deque>

#include "book/io/line_reader.hpp"
#include "book/pgn/pgn_game.hpp"

namespace foxhound {

struct PgnToken {
  enum class Kind { kTag, kBadTag, kMove, kResult, kOpen, kClose, kFault, kEnd };

  Kind kind = Kind::kEnd;
  std::string text;   // A tag's name, a move, a result or a fault's message.
  std::string value;  // A tag's.
  int64_t line = 0;
  bool follows_blank_line = false;
  std::vector<PgnNote> notes{};  // Those before it.
};

enum class PgnDetail { kMainLine, kEverything };

// Whether the text starts like [Name "value"].
bool starts_with_pgn_tag(std::string_view text);

// 1-0, 0-1, 1/2-1/2 or * for a result in any usual spelling, and otherwise nothing.
std::string_view pgn_result_named(std::string_view text);

// Splits PGN into tokens. It drops move numbers and escaped lines, and notes unless it keeps
// everything.
class PgnLexer {
 public:
  static constexpr size_t kMostKeptMib = 64;

  PgnLexer(LineReader& lines, PgnDetail detail) : lines_(lines), detail_(detail) {}

  // Throws InputError once more than kMostKeptMib has been kept.
  PgnToken next();
  // The memory for all that it has given since the last call, if it keeps everything.
  size_t take_kept_bytes() { return std::exchange(kept_bytes_, 0); }

 private:
  PgnToken find_token();
  bool next_line();
  bool comment_closes_later();
  PgnToken token(PgnToken::Kind kind, std::string text = {}) const;
  std::optional<PgnToken> take_token();
  std::optional<PgnToken> take_comment();
  std::optional<PgnToken> take_bracket();
  std::optional<PgnToken> take_symbol();
  std::string_view peek_symbol() const;
  void keep_comment(std::string_view text, bool continues_last = false);
  void keep_marks(std::string_view marks);
  void count_kept(size_t bytes);

  LineReader& lines_;
  PgnDetail detail_;
  std::vector<PgnNote> notes_;
  std::string marks_;  // Those that touch the last move.
  size_t kept_bytes_ = 0;
  std::string_view rest_;          // Of the current line.
  std::string_view beyond_plain_;  // The part of the line after plain_line_.
  std::string plain_line_;
  std::deque<std::string> lines_ahead_;  // Read to find a comment's end.
  std::string line_;                     // The current one, if it was read ahead.
  int64_t line_number_ = 0;
  bool line_is_plain_ = false;
  bool line_is_blank_ = false;
  bool follows_blank_line_ = false;
};

}  // namespace foxhound
