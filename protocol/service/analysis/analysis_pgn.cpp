#include "protocol/service/analysis/analysis_pgn.hpp"

#include <cmath>

namespace foxhound {
namespace {

// From 0 to 1, so that a pawn matters less the more one side is ahead.
double expected_points(Score score) { return 1 / (1 + std::pow(10, -points(score) / 400.0)); }

// In a level position these are about two pawns, one, and a half.
std::string mistake_glyph(Score best, Score played) {
  const double loss = expected_points(best) - expected_points(played);
  return loss >= 0.25 ? "$4" : loss >= 0.14 ? "$2" : loss >= 0.07 ? "$6" : "";
}

// Of a position whose side to move has `score`. Empty once it is mated.
std::string evaluation_comment(Score score, Depth depth, Side side) {
  if (is_decisive(score) && plies_to_end(score) == 0) return "";
  const int for_white =
      (is_decisive(score) ? moves_to_end(score) : points(score)) * (side == chess::kWhite ? 1 : -1);
  const int size = magnitude(for_white);
  const std::string value = is_decisive(score)
                                ? '#' + std::to_string(for_white)
                                : (for_white < 0 ? "-" : "") + std::to_string(size / 100) + '.' +
                                      std::to_string(100 + size % 100).substr(1);
  return "[%eval " + value + ',' + std::to_string(plies(depth)) + ']';
}

PgnAnnotation annotation_of(Move move, Side mover, const PositionAnalysis& before,
                            const SearchLine& reply, bool lists_lines) {
  PgnAnnotation annotation;
  annotation.comment = evaluation_comment(reply.score, reply.depth, ~mover);
  const SearchLine& best = before.lines.front();
  if (best.moves.empty()) return annotation;
  if (move != best.moves[0] && move != Move::kNull) {
    annotation.glyph = mistake_glyph(best.score, -reply.score);
  }
  if (annotation.glyph.empty() && !lists_lines) return annotation;
  for (const SearchLine& line : before.lines) {
    if (line.moves[0] == move) continue;
    const Score after_move = -seen_from_earlier(line.score, -1);
    annotation.variations.push_back(
        {line.moves, evaluation_comment(after_move, line.depth, ~mover)});
  }
  return annotation;
}

}  // namespace

std::string annotated_pgn(const PgnScript& script, std::span<const PositionAnalysis> analyses,
                          bool lists_lines) {
  std::vector<PgnAnnotation> annotations;
  Side mover = script.start.side();
  for (size_t ply = 0; ply < script.plies.size(); ++ply, mover = ~mover) {
    annotations.push_back(annotation_of(script.plies[ply].move, mover, analyses[ply],
                                        analyses[ply + 1].lines.front(), lists_lines));
  }
  return format_script(script, annotations, "Foxhound " FOXHOUND_VERSION);
}

}  // namespace foxhound
