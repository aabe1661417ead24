#include "book/pgn/pgn_script.hpp"

#include <algorithm>

#include "book/pgn/pgn_game.hpp"
#include "engine/core/text.hpp"
#include "engine/games/chess/san.hpp"

namespace foxhound {
namespace {

// Reads movetext into a script. The reader has checked the main line, but not the variations.
class ScriptMaker {
 public:
  ScriptMaker(const PgnEntry& entry, PgnScript& script, Warnings& warnings)
      : entry_(entry), script_(script), warnings_(warnings), lines_{{entry.game.start}} {}

  void add(const PgnToken& token) {
    using enum PgnToken::Kind;
    for (const PgnNote& note : token.notes) add_note(note);
    if (token.kind == kMove) add_move(token);
    if (token.kind == kOpen) open_variation(token);
    if (token.kind == kClose) close_variation();
    if (token.kind == kResult && lines_.size() + unread_depth_ > 1) add_comment(token.text);
  }

  void finish() {
    end_unread();
    while (lines_.size() > 1) close_variation();
    if (!entry_.error.empty()) add_comment("Error: " + entry_.error);
  }

 private:
  struct Line {
    chess::Position position;
    std::optional<chess::Position> before_last_move{};
    size_t opening_word = 0;
  };

  PgnScript::Words& words() {
    return script_.plies.empty() ? script_.opening : script_.plies.back().words;
  }

  void add_word(std::string word) {
    words().push_back(std::move(word));
    follows_move_ = false;
  }

  void add_comment(std::string_view text) {
    if (unread_) return add_unread(text);
    add_word(format_pgn_comment(std::string(text)));
  }

  void add_note(const PgnNote& note) {
    if (unread_ || note.kind == PgnNote::Kind::kComment) return add_comment(note.text);
    const bool is_on_main_line = lines_.size() == 1 && !script_.plies.empty();
    (is_on_main_line ? script_.plies.back().glyphs : words()).push_back(note.text);
  }

  void add_move(const PgnToken& token) {
    Line& line = lines_.back();
    const std::optional<Move> move = unread_ ? std::nullopt : read_move(token);
    if (!move) return add_unread(token.text);
    if (lines_.size() == 1) {
      script_.plies.push_back({*move, {}, {}});
    } else {
      add_word(format_numbered_move(line.position, *move, follows_move_));
      follows_move_ = true;
    }
    line.before_last_move = line.position;
    line.position.play(*move);
  }

  std::optional<Move> read_move(const PgnToken& token) {
    const std::vector<Move>& main_line = entry_.game.moves;
    if (lines_.size() == 1) {
      if (script_.plies.size() == main_line.size()) return std::nullopt;
      return main_line[script_.plies.size()];
    }
    try {
      return chess::parse_san(lines_.back().position, token.text);
    } catch (const InputError& error) {
      warn(token, error.what());
      return std::nullopt;
    }
  }

  void open_variation(const PgnToken& token) {
    const std::optional<chess::Position> start = lines_.back().before_last_move;
    if (!unread_ && start) {
      lines_.push_back({*start, std::nullopt, words().size()});
      return add_word("(");
    }
    if (!unread_) {
      warn(token, "it follows no move");
      unread_ends_with_variation_ = true;
    }
    ++unread_depth_;
    add_unread("(");
  }

  void close_variation() {
    if (unread_depth_ > 0) {
      add_unread(")");
      if (--unread_depth_ == 0 && unread_ends_with_variation_) end_unread();
      return;
    }
    if (lines_.size() == 1) return;
    end_unread();
    if (lines_.back().before_last_move) {
      add_word(")");
    } else {
      words()[lines_.back().opening_word].clear();
    }
    lines_.pop_back();
  }

  void warn(const PgnToken& token, const std::string& cause) {
    warnings_.push_back("the variation on line " + std::to_string(token.line) +
                        " goes on as a comment: " + cause);
  }

  void add_unread(std::string_view text) {
    if (!unread_) unread_ = "Unread:";
    unread_->append(" ").append(text);
  }

  void end_unread() {
    unread_depth_ = 0;
    unread_ends_with_variation_ = false;
    if (const auto text = std::exchange(unread_, std::nullopt)) add_comment(*text);
  }

  const PgnEntry& entry_;
  PgnScript& script_;
  Warnings& warnings_;
  std::vector<Line> lines_;  // The main line, then the variations that are open.
  bool follows_move_ = false;
  std::optional<std::string> unread_;  // The rest of a line, from a move that cannot be played.
  size_t unread_depth_ = 0;
  bool unread_ends_with_variation_ = false;
};

// Behind semicolons, so that no reader takes them for a game.
std::string preamble_lines(std::span<const PgnNote> notes) {
  std::string text;
  for (const PgnNote& note : notes) {
    text += ';';
    for (const char letter : note.text) text.append(1, letter).append(letter == '\n', ';');
    text += '\n';
  }
  return text;
}

void set_tag(std::vector<PgnTag>& tags, std::string_view name, std::string value) {
  const auto tag = std::ranges::find_if(
      tags, [&](const PgnTag& each) { return equals_ignoring_case(each.name, name); });
  (tag != tags.end() ? *tag : tags.emplace_back()) = {std::string(name), std::move(value)};
}

bool is_usual_chess960_name(const PgnTag* variant) {
  return variant != nullptr && variant->name == "Variant" &&
         (equals_ignoring_case(variant->value, "chess960") ||
          equals_ignoring_case(variant->value, "fischerandom") ||
          equals_ignoring_case(variant->value, "fischerrandom"));
}

// The author's, except where other programs would not read the game as it was read here.
std::vector<PgnTag> script_tags(const PgnEntry& entry) {
  const PgnGame& game = entry.game;
  std::vector<PgnTag> tags = game.tags;
  if (game.moves.empty() && !entry.error.empty()) return tags;
  if (const PgnTag* fen = game.find_tag("FEN")) {
    const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
    const bool is_usual = fen->name == "FEN" && std::ranges::all_of(fen->value, is_printable) &&
                          entry.warnings.empty() && split_words(fen->value).size() == 6 &&
                          fen->value.back() != ';';
    if (!is_usual) set_tag(tags, "FEN", Notation<chess::Position>::format_position(game.start));
  }
  if (game.chess960 && !is_usual_chess960_name(game.find_tag("Variant"))) {
    set_tag(tags, "Variant", "Chess960");
  }
  return tags;
}

// From ! to ?!.
bool judges_the_move(const std::string& glyph) {
  return glyph.size() == 2 && glyph[1] >= '1' && glyph[1] <= '6';
}

void append_pgn_words(std::string& text, const PgnScript::Words& words) {
  for (const std::string& word : words) {
    if (!word.empty()) append_pgn_word(text, word);
  }
}

void append_variation(std::string& text, chess::Position position,
                      const PgnAnnotation::Variation& variation) {
  append_pgn_word(text, "(");
  const bool has_comment = !variation.comment.empty();
  for (size_t ply = 0; ply < variation.moves.size(); ++ply) {
    const Move move = variation.moves[ply];
    append_pgn_word(text, format_numbered_move(position, move, ply > (has_comment ? 1 : 0)));
    if (ply == 0 && has_comment) append_pgn_word(text, format_pgn_comment(variation.comment));
    position.play(move);
  }
  append_pgn_word(text, ")");
}

}  // namespace

PgnScript script_of(const PgnEntry& entry, Warnings& warnings) {
  PgnScript script;
  script.preamble = preamble_lines(entry.preamble);
  script.bytes = entry.kept_bytes;
  if (entry.holds_no_game()) return script;
  script.tags = script_tags(entry);
  script.start = entry.game.start;
  script.result = entry.game.result;
  ScriptMaker maker(entry, script, warnings);
  for (const PgnToken& token : entry.movetext) maker.add(token);
  maker.finish();
  return script;
}

std::string format_script(const PgnScript& script, std::span<const PgnAnnotation> annotations,
                          std::string_view annotator) {
  std::string text = script.preamble;
  if (script.result.empty()) return text;
  for (const PgnTag& tag : script.tags) append_pgn_tag(text, tag.name, tag.value);
  if (!annotator.empty() && std::ranges::count(script.tags, "Annotator", &PgnTag::name) == 0) {
    append_pgn_tag(text, "Annotator", annotator);
  }
  text += '\n';
  append_pgn_words(text, script.opening);
  chess::Position position = script.start;
  for (size_t number = 0; number < script.plies.size(); ++number) {
    const PgnScript::Ply& ply = script.plies[number];
    const PgnAnnotation& added = annotations[number];
    append_pgn_word(text, format_numbered_move(position, ply.move, false));
    if (std::ranges::none_of(ply.glyphs, judges_the_move)) append_pgn_words(text, {added.glyph});
    append_pgn_words(text, ply.glyphs);
    if (!added.comment.empty()) append_pgn_word(text, format_pgn_comment(added.comment));
    append_pgn_words(text, ply.words);
    for (const auto& variation : added.variations) append_variation(text, position, variation);
    position.play(ply.move);
  }
  append_pgn_word(text, script.result);
  return text + "\n\n";
}

}  // namespace foxhound
