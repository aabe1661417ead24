#include <algorithm>

#include "book/pgn/pgn_script.hpp"
#include "book/pgn/pgn_text.hpp"

namespace foxhound {
namespace {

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
