#include "book/pgn/pgn_reader.hpp"

#include <algorithm>

#include "book/io/plain_text.hpp"
#include "engine/core/text.hpp"
#include "engine/games/chess/san.hpp"

namespace foxhound {
namespace {

// Only a game's first fault is told, as later ones tend to follow from it.
void note_fault(PgnEntry& entry, int64_t line, std::string message) {
  if (!entry.error.empty()) return;
  entry.error = std::move(message);
  entry.line = line;
}

bool is_tag(const PgnToken& token) {
  return token.kind == PgnToken::Kind::kTag || token.kind == PgnToken::Kind::kBadTag;
}

bool names_chess960(std::string_view variant) {
  std::string name;
  for (const char letter : variant) {
    if (!is_space(letter) && letter != '-' && letter != '_') name += to_lower(letter);
  }
  if (const size_t at = name.find("chess"); at != std::string::npos) name.erase(at, 5);
  for (const char* known : {"", "?", "standard", "normal", "regular", "orthodox", "classic",
                            "classical", "fromposition", "setup", "thematic", "odds"}) {
    if (name == known) return false;
  }
  for (const char* known :
       {"960", "9lx", "fischer", "fischerandom", "fischerrandom", "fisherrandom",
        "doublefischerrandom", "frc", "dfrc", "freestyle", "wild/fr"}) {
    if (name == known) return true;
  }
  throw InputError("the variant " + in_quotes(variant) + " is neither chess nor Chess960");
}

void add_tag(PgnEntry& entry, PgnToken token) {
  PgnGame& game = entry.game;
  if (token.kind == PgnToken::Kind::kBadTag) throw InputError(token.text);
  if (game.tags.size() == PgnReader::kMostTags) {
    throw InputError("the game has more than " + std::to_string(PgnReader::kMostTags) + " tags");
  }
  if (token.text.size() + token.value.size() > PgnReader::kLongestTagBytes) {
    throw InputError("the tag " + in_quotes(token.text) + " is longer than " +
                     std::to_string(PgnReader::kLongestTagBytes) + " bytes");
  }
  if (const PgnTag* fen = game.find_tag("FEN");
      fen != nullptr && equals_ignoring_case(token.text, "FEN")) {
    if (fen->value == token.value) return;
    throw InputError("the game has two different FEN tags");
  }
  const PgnTag& tag = game.tags.emplace_back(PgnTag{std::move(token.text), std::move(token.value)});
  if (equals_ignoring_case(tag.name, "FEN") && !trim(tag.value).empty()) {
    game.start =
        Notation<chess::Position>::parse_position(without_typography(tag.value), entry.warnings);
    game.chess960 |= chess::needs_chess960(game.start);
  }
  if (equals_ignoring_case(tag.name, "Variant")) game.chess960 |= names_chess960(tag.value);
}

std::string result_tag(const PgnGame& game) {
  const PgnTag* tag = game.find_tag("Result");
  return tag != nullptr ? std::string(trim(without_typography(tag->value))) : "";
}

// Follows a game's movetext, token by token.
class MainLine {
 public:
  explicit MainLine(PgnEntry& entry) : entry_(entry), position_(entry.game.start) {}

  // False once the game has ended.
  bool add(const PgnToken& token) {
    using enum PgnToken::Kind;
    if (token.kind == kResult && depth_ == 0) {
      entry_.game.result = token.text;
      return false;
    }
    try {
      if (token.kind == kFault) throw InputError(token.text);
      if (token.kind == kOpen) open_variation(token.line);
      if (token.kind == kClose) close_variation();
      if (token.kind == kMove && depth_ == 0 && entry_.error.empty()) play(token.text);
    } catch (const InputError& error) {
      note_fault(entry_, token.line, error.what());
    }
    return true;
  }

  // Whether a word that looks like a move is the result, if it is the game's last: the Result tag
  // says the same, or it is 0-0 in a game without a winner, where nobody can castle.
  bool may_be_result(const PgnToken& token) const {
    if (token.kind != PgnToken::Kind::kMove || depth_ > 0) return false;
    if (token.text == result_tag_) return true;
    if (token.text != "0-0" || pgn_result_named(result_tag_).size() > 1) return false;
    try {
      chess::parse_san(position_, token.text);
      return false;
    } catch (const InputError&) {
      return true;
    }
  }

  void end_without_result() {
    if (depth_ > 0) note_fault(entry_, variation_line_, "this variation has no closing )");
  }

 private:
  void open_variation(int64_t line) {
    if (depth_++ == 0) variation_line_ = line;
    if (depth_ > PgnReader::kDeepestVariation && entry_.error.empty()) {
      throw InputError("variations are nested more than " +
                       std::to_string(PgnReader::kDeepestVariation) + " deep");
    }
  }

  void close_variation() {
    if (depth_ > 0) {
      --depth_;
    } else if (entry_.error.empty()) {
      throw InputError("this ) closes no variation");
    }
  }

  void play(std::string_view text) {
    if (entry_.game.moves.size() == PgnReader::kMostPlies) {
      throw InputError("the game has more than " + std::to_string(PgnReader::kMostPlies) +
                       " plies");
    }
    entry_.game.moves.push_back(chess::parse_san(position_, text));
    position_.play(entry_.game.moves.back());
  }

  PgnEntry& entry_;
  chess::Position position_;
  std::string result_tag_ = result_tag(entry_.game);
  int64_t depth_ = 0;
  int64_t variation_line_ = 0;
};

}  // namespace

std::optional<PgnEntry> PgnReader::next() {
  while (peek().kind != PgnToken::Kind::kEnd || !peek().notes.empty()) {
    PgnEntry entry;
    entry.line = peek().line;
    if (is_tag(peek())) entry.preamble = std::exchange(peek().notes, {});
    read_tags(entry);
    read_moves(entry);
    if (const std::string_view tagged = pgn_result_named(result_tag(entry.game));
        entry.game.result == "*" && !tagged.empty()) {
      entry.game.result = tagged;
    }
    entry.kept_bytes = lexer_.take_kept_bytes();
    if (!entry.holds_no_game()) return entry;
    for (const PgnToken& token : entry.movetext) {
      entry.preamble.insert(entry.preamble.end(), token.notes.begin(), token.notes.end());
    }
    if (!entry.preamble.empty()) return entry;
  }
  return std::nullopt;
}

void PgnReader::read_tags(PgnEntry& entry) {
  while (is_tag(peek())) {
    // Where a game has no movetext at all, only a repeated tag shows where the next one starts.
    const bool may_start_game = peek().follows_blank_line || peek().text == "Event";
    if (may_start_game && entry.game.find_tag(peek().text) != nullptr) return;
    const int64_t line = peek().line;
    keep_notes_before_next(entry);
    try {
      add_tag(entry, take());
    } catch (const InputError& error) {
      note_fault(entry, line, error.what());
    }
  }
}

void PgnReader::read_moves(PgnEntry& entry) {
  MainLine main_line(entry);
  const auto has_ended = [&] { return is_tag(peek()) || peek().kind == PgnToken::Kind::kEnd; };
  while (!has_ended()) {
    PgnToken token = take();
    if (main_line.may_be_result(token) && has_ended()) {
      token.kind = PgnToken::Kind::kResult;
      token.text = "*";
    }
    if (keeps_everything_) entry.movetext.push_back(token);
    if (!main_line.add(token)) return;
  }
  keep_notes_before_next(entry);
  main_line.end_without_result();
}

void PgnReader::keep_notes_before_next(PgnEntry& entry) {
  if (!peek().notes.empty()) entry.movetext.emplace_back().notes = std::exchange(peek().notes, {});
}

PgnToken& PgnReader::peek() {
  if (!peeked_) peeked_ = lexer_.next();
  return *peeked_;
}

PgnToken PgnReader::take() {
  PgnToken token = peeked_ ? std::move(*peeked_) : lexer_.next();
  peeked_.reset();
  return token;
}

}  // namespace foxhound
