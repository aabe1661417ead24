#include "book/pgn/pgn_text.hpp"

#include "book/pgn/pgn_lexer.hpp"
#include "engine/core/text.hpp"
#include "engine/games/chess/san.hpp"

namespace foxhound {
namespace {

bool is_control(char letter) { return static_cast<unsigned char>(letter) < ' ' || letter == 0x7F; }

}  // namespace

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

}  // namespace foxhound
