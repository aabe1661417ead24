// A review as annotations, and how to know them again.
#include <algorithm>

#include "book/io/plain_text.hpp"
#include "engine/core/text.hpp"
#include "engine/games/chess/san.hpp"
#include "protocol/service/review/reviewed_game.hpp"

namespace foxhound {
namespace {

constexpr std::string_view kEvalCommand = "[%eval ";
constexpr std::string_view kWasBest = " was best.";

// For the position after the line's first move.
std::string eval_command(const SearchLine& line, Side mover) {
  const Score after_move = -seen_from_earlier(line.score, -1);
  return std::string(kEvalCommand) + score_for_white(after_move, ~mover) + ',' +
         std::to_string(greater(plies(line.depth) - 1, 0)) + ']';
}

std::string advice_text(const ReviewedMove& move) {
  const std::string mate =
      misses_mate(move.best.score, move.played.score)
          ? "Missed mate in " + std::to_string(moves_to_end(move.best.score)) + ". "
          : "";
  return mate + chess::format_san(move.position, move.best.moves[0]) + std::string(kWasBest);
}

bool has_authors_judgement(const PgnScript::Ply& ply) {
  return std::ranges::any_of(ply.glyphs, [](const std::string& glyph) {
    return glyph.size() == 2 && glyph[1] >= '1' && glyph[1] <= '6';
  });
}

PgnAnnotation annotation_of(const ReviewedMove& move, const PgnScript::Ply& ply) {
  const Side mover = move.position.side();
  PgnAnnotation annotation;
  if (move.played.score != win_in(1)) annotation.comment = eval_command(move.played, mover);
  if (move.mark != Mark::kNone) {
    // The mark's name in the comment says that the glyph is the review's.
    const bool is_judged = has_authors_judgement(ply);
    if (!is_judged) annotation.glyph = info_of(move.mark).glyph;
    annotation.comment += ' ' + (is_judged ? advice_text(move) : verdict_text(move));
    annotation.variations.push_back({move.best.moves, eval_command(move.best, mover)});
  }
  for (const SearchLine& line : move.lines) {
    if (line.moves.empty() || line.moves[0] == move.move) continue;
    if (move.mark != Mark::kNone && line.moves[0] == move.best.moves[0]) continue;
    annotation.variations.push_back({line.moves, eval_command(line, mover)});
  }
  return annotation;
}

// Removes the evaluations from a comment in braces, with any verdict that follows one and its
// glyph.
void remove_evaluations(std::string& comment, PgnScript::Words& glyphs) {
  constexpr size_t kLongestVerdict = 56;
  for (size_t start = 0; (start = comment.find(kEvalCommand, start)) != std::string::npos;) {
    size_t end = comment.find(']', start);
    if (end == std::string::npos) break;
    const bool has_depth = comment.find(',', start) < end;
    const std::string_view rest = std::string_view(comment).substr(++end, kLongestVerdict);
    if (const size_t last = rest.find(kWasBest); has_depth && last != std::string_view::npos) {
      for (const MarkInfo& mark : std::span(kMarkInfos).subspan(1)) {
        if (trim(rest).starts_with(mark.name)) std::erase(glyphs, mark.glyph);
      }
      end += last + kWasBest.size();
    }
    comment.erase(start, end - start);
  }
  if (trim(std::string_view(comment).substr(1, comment.size() - 2)).empty()) comment.clear();
}

// A review's variation has an evaluation on its first move, and nothing else but moves.
bool is_reviews_variation(std::span<const std::string> inside) {
  const auto is_move = [](const std::string& word) {
    return word.find_first_of("{($") == std::string::npos;
  };
  if (inside.size() < 2 || !inside[1].starts_with('{')) return false;
  const std::string_view comment =
      trim(std::string_view(inside[1]).substr(1, inside[1].size() - 2));
  return comment.starts_with(kEvalCommand) && comment.find(']') + 1 == comment.size() &&
         comment.find(',') != std::string_view::npos && is_move(inside[0]) &&
         std::ranges::all_of(inside.subspan(2), is_move);
}

void remove_review(PgnScript::Ply& ply) {
  std::erase(ply.words, "");
  size_t opening = 0;
  int depth = 0;
  for (size_t at = 0; at < ply.words.size(); ++at) {
    std::string& word = ply.words[at];
    if (depth == 0 && word.starts_with('{') && word.find(kEvalCommand) != std::string::npos)
      remove_evaluations(word, ply.glyphs);
    if (word == "(" && depth++ == 0) opening = at;
    if (word != ")" || --depth > 0) continue;
    const std::span variation = std::span(ply.words).subspan(opening, at + 1 - opening);
    if (is_reviews_variation(variation.subspan(1, variation.size() - 2)))
      std::ranges::fill(variation, "");
  }
  std::erase(ply.words, "");
}

}  // namespace

std::string ReviewedGame::tag(std::string_view name) const {
  for (const PgnTag& each : script.tags) {
    if (equals_ignoring_case(each.name, name) && !each.value.empty()) return as_utf8(each.value);
  }
  return "?";
}

std::string score_for_white(Score score, Side mover) {
  const int value = (is_decisive(score) ? moves_to_end(score) : points(score)) *
                    (mover == chess::kWhite ? 1 : -1);
  if (is_decisive(score)) return '#' + std::to_string(value);
  const int size = magnitude(value);
  return (value < 0 ? "-" : "") + std::to_string(size / 100) + '.' +
         std::to_string(100 + size % 100).substr(1);
}

std::string verdict_text(const ReviewedMove& move) {
  return std::string(info_of(move.mark).name) + ". " + advice_text(move);
}

PgnScript without_review(PgnScript script) {
  for (PgnScript::Ply& ply : script.plies) remove_review(ply);
  return script;
}

std::string review_pgn(const ReviewedGame& game) {
  std::vector<PgnAnnotation> annotations(game.moves.size());
  for (size_t ply = 0; ply < annotations.size(); ++ply)
    annotations[ply] = annotation_of(game.moves[ply], game.script.plies[ply]);
  return format_script(game.script, annotations, "Foxhound " FOXHOUND_VERSION);
}

}  // namespace foxhound
