#include "book/pgn/pgn_game.hpp"

#include <algorithm>

#include "book/pgn/pgn_lexer.hpp"
#include "engine/core/text.hpp"
#include "engine/games/chess/san.hpp"

namespace foxhound {
namespace {

struct Mark {
  std::string_view sign;
  int glyph;  // Zero for what is part of the move.
};

// Each comes before those that it starts with.
constexpr Mark kMarks[] = {
    {"!!", 3},   {"??", 4},   {"!?", 5},  {"?!", 6},  {"!", 1},    {"?", 2},    {"‼", 3},
    {"⁇", 4},    {"⁉", 5},    {"⁈", 6},   {"□", 7},   {"+/=", 14}, {"=/+", 15}, {"+/-", 16},
    {"-/+", 17}, {"+--", 20}, {"+=", 14}, {"=+", 15}, {"+-", 18},  {"-+", 19},  {"=", 10},
    {"∞", 13},   {"⩲", 14},   {"⩱", 15},  {"±", 16},  {"∓", 17},   {"N", 146},  {"e.p.", 0},
    {"e.p", 0},  {"ep", 0},   {"+", 0},   {"#", 0},   {".", 0},
};

bool is_control(char letter) { return static_cast<unsigned char>(letter) < ' ' || letter == 0x7F; }

using ChessNotation = Notation<chess::Position>;

std::string format_tags(const PgnGame& game) {
  std::string text;
  std::vector<std::string_view> written = {"Result", "Variant", "SetUp", "FEN"};
  for (const std::string_view name : {"Event", "Site", "Date", "Round", "White", "Black"}) {
    const PgnTag* tag = game.find_tag(name);
    const std::string_view unknown = name == "Date" ? "????.??.??" : "?";
    append_pgn_tag(text, name, tag != nullptr ? std::string_view(tag->value) : unknown);
    written.push_back(name);
  }
  append_pgn_tag(text, "Result", game.result);
  const bool chess960 = game.chess960 || chess::needs_chess960(game.start);
  if (chess960) append_pgn_tag(text, "Variant", "Chess960");
  const std::string fen = ChessNotation::format_position(game.start);
  if (chess960 || fen != ChessNotation::kStart) {
    append_pgn_tag(text, "SetUp", "1");
    append_pgn_tag(text, "FEN", fen);
  }
  for (const PgnTag& tag : game.tags) {
    const auto is_this = [&](std::string_view name) {
      return equals_ignoring_case(name, tag.name);
    };
    if (std::ranges::none_of(written, is_this)) append_pgn_tag(text, tag.name, tag.value);
  }
  return text;
}

// On one line, so that none of it can pass for a tag or an escape.
std::string one_line_comment(std::string comment) {
  std::ranges::replace(comment, '\n', ' ');
  std::ranges::replace(comment, '{', '(');
  return format_pgn_comment(std::move(comment));
}

}  // namespace

void append_marks(std::vector<PgnNote>& notes, std::string_view marks) {
  if (marks.starts_with('$') && marks.size() > 1) {
    return notes.push_back({PgnNote::Kind::kGlyph, std::string(marks)});
  }
  while (!marks.empty()) {
    const auto* mark = std::ranges::find_if(
        kMarks, [&](const Mark& each) { return marks.starts_with(each.sign); });
    if (mark == std::end(kMarks)) {
      return notes.push_back({PgnNote::Kind::kComment, std::string(marks)});
    }
    if (mark->glyph != 0)
      notes.push_back({PgnNote::Kind::kGlyph, '$' + std::to_string(mark->glyph)});
    marks.remove_prefix(mark->sign.size());
  }
}

void append_pgn_tag(std::string& text, std::string_view name, std::string_view value) {
  text.append("[").append(name).append(" \"");
  for (const char letter : value) {
    if (letter == '"' || letter == '\\') text += '\\';
    text += is_control(letter) ? ' ' : letter;
  }
  text += "\"]\n";
}

void append_pgn_word(std::string& text, const std::string& word) {
  constexpr size_t kWidth = 79;
  const size_t column = text.size() - (text.rfind('\n') + 1);
  if (column > 0) text += column + 1 + word.size() > kWidth ? '\n' : ' ';
  text += word;
}

// PGN has no way to escape a closing brace.
std::string format_pgn_comment(std::string comment) {
  for (char& letter : comment) {
    if (letter == '}') letter = ')';
    if (letter != '\n' && is_control(letter)) letter = ' ';
  }
  std::string text = "{";
  for (std::string_view rest = comment; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n', 1));
    rest.remove_prefix(line.size());
    if (line.starts_with('\n') && starts_with_pgn_tag(line)) {
      // At the start of a line, it would pass for the next game.
      while (is_space(text.back())) text.pop_back();
      text.append(" ").append(line.substr(1));
    } else {
      text += line;
    }
  }
  return text + '}';
}

std::string format_numbered_move(const chess::Position& position, Move move, bool follows_move) {
  const bool is_white = position.side() == chess::kWhite;
  std::string san = chess::format_san(position, move);
  if (!is_white && follows_move) return san;
  return std::to_string(position.move_number()) + (is_white ? ". " : "... ") + san;
}

const PgnTag* PgnGame::find_tag(std::string_view name) const {
  for (const PgnTag& tag : tags) {
    if (equals_ignoring_case(tag.name, name)) return &tag;
  }
  return nullptr;
}

std::string format_pgn(const PgnGame& game) {
  std::string text = format_tags(game) + '\n';
  chess::Position position = game.start;
  bool follows_move = false;
  for (size_t ply = 0; ply < game.moves.size(); ++ply) {
    append_pgn_word(text, format_numbered_move(position, game.moves[ply], follows_move));
    position.play(game.moves[ply]);
    follows_move = ply >= game.comments.size() || game.comments[ply].empty();
    if (!follows_move) append_pgn_word(text, one_line_comment(game.comments[ply]));
  }
  append_pgn_word(text, game.result);
  return text + "\n\n";
}

}  // namespace foxhound
