// The deepest search so far of each of a game's positions, and what follows for its moves.
#pragma once

#include "protocol/service/analysis/analysis_feed.hpp"
#include "protocol/service/review/reviewed_game.hpp"

namespace foxhound {

// A move's score is that of the position after it. Searched from the position before, a move that
// only repeats would count as a draw, though the mover may still win.
class Findings {
 public:
  // `positions` are the game's, from the first to the last, and outlive it.
  Findings(const GameModule& game, std::span<const AnalysisItem> positions,
           const PgnScript& script);

  const GameRecord& position(size_t ply) const { return positions_[ply].entry.game.value(); }
  const SearchLine& line_at(size_t ply) const { return lines_[ply]; }
  const ExpectedPoints& scale_at(size_t ply) const { return scales_[ply]; }
  // Whether the mover had a choice, in a game that was not over.
  bool is_judged(size_t ply) const;

  // A mate that is known already gives way only to a shorter one.
  void take_line(size_t ply, const SearchLine& line);
  // The best two, in a position whose move is refuted.
  void take_rivals(size_t ply, const std::vector<SearchLine>& lines);
  // A search of the position after the move that is now best.
  void take_reply_to_best(size_t ply, const SearchLine& reply);
  // Brings all that follows up to date. Without `gives_marks` it only copies the scores.
  void judge(bool gives_marks);

  std::vector<ReviewedMove>& moves() { return moves_; }
  const std::vector<ReviewedMove>& moves() const { return moves_; }
  // How far the mover's points fall from a position's search to the next one's.
  double drop_at(size_t ply) const { return drops_[ply]; }
  // Whether its search chose the move played, which the game then showed to be a mistake.
  bool is_refuted(size_t ply) const;

 private:
  bool is_forced(size_t ply) const { return !has_choice_[ply]; }
  bool was_chosen(size_t ply) const;
  SearchLine judge_move(size_t ply, const SearchLine& reply, bool gives_marks);

  std::span<const AnalysisItem> positions_;
  std::vector<ExpectedPoints> scales_;
  std::vector<bool> has_choice_;
  std::vector<SearchLine> lines_;
  std::vector<SearchLine> rivals_;  // The best move other than the one played, where it is known.
  std::vector<SearchLine> confirmed_;  // A best move, scored by the position after it.
  std::vector<double> drops_;
  std::vector<ReviewedMove> moves_;
};

}  // namespace foxhound
