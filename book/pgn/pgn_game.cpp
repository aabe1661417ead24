#include "book/pgn/pgn_game.hpp"

#include <algorithm>

#include "book/pgn/pgn_text.hpp"
#include "engine/core/text.hpp"

namespace foxhound {
namespace {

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
