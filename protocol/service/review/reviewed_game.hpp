// A reviewed game, and the forms in which it is written.
#pragma once

#include "book/pgn/pgn_script.hpp"
#include "protocol/service/reporting/json.hpp"
#include "protocol/service/review/marks.hpp"

namespace foxhound {

// Scores are for the mover, in the position before the move.
struct ReviewedMove {
  chess::Position position;
  Move move = Move::kNone;
  SearchLine best{};    // It has no moves in a game that the rules have already drawn.
  SearchLine played{};  // Its score and depth.
  double expected = 0;  // The mover's points after it.
  double loss = 0;
  Mark mark = Mark::kNone;
  bool is_puzzle = false;           // Whether only the best move will do.
  std::vector<SearchLine> lines{};  // With AnalysisSettings::lines.

  bool is_whites() const { return position.side() == chess::kWhite; }
  double whites_points() const { return is_whites() ? expected : 1 - expected; }
};

struct ReviewedGame {
  int64_t number = 0;
  PgnScript script;  // Without what an earlier review added.
  MoveStyle style{};
  std::vector<ReviewedMove> moves{};
  MoveTally sides[2] = {};

  // As UTF-8, and "?" if there is none.
  std::string tag(std::string_view name) const;
  std::string name_of(Side side) const { return tag(side == chess::kWhite ? "White" : "Black"); }
};

// review_pgn.cpp
PgnScript without_review(PgnScript script);
std::string review_pgn(const ReviewedGame& game);
// Such as "Blunder. Nf3 was best."
std::string verdict_text(const ReviewedMove& move);
// In pawns or moves to mate, for White: "-0.61" or "#3".
std::string score_for_white(Score score, Side mover);

// review_data.cpp
Json review_json(const ReviewedGame& game);
std::vector<std::string> puzzle_lines(const ReviewedGame& game);

}  // namespace foxhound
