#include "protocol/service/review/findings.hpp"

#include <cmath>

namespace foxhound {
namespace {

// Searches of neighbouring positions that differ by this much are not noise: one has missed a line.
constexpr double kOversight = info_of(Mark::kMistake).least_loss;

SearchLine line_before(Move move, const SearchLine& reply) {
  return {seen_from_earlier(-reply.score, 1), Bound::kExact, reply.depth + 1, {move}};
}

}  // namespace

Findings::Findings(const GameModule& game, std::span<const AnalysisItem> positions,
                   const PgnScript& script)
    : positions_(positions),
      lines_(positions.size()),
      rivals_(positions.size()),
      confirmed_(positions.size()),
      drops_(positions.size()) {
  for (size_t ply = 0; ply + 1 < positions.size(); ++ply) {
    const PackedState& state = position(ply).state();
    moves_.push_back({state.as<chess::Position>(), script.plies[ply].move});
    scales_.emplace_back(game, state);
    has_choice_.push_back(game.rules().legal_moves(state).size() > 1);
  }
}

bool Findings::is_judged(size_t ply) const {
  return moves_[ply].move != Move::kNull && !lines_[ply].moves.empty() && !is_forced(ply);
}

bool Findings::was_chosen(size_t ply) const {
  return !lines_[ply].moves.empty() && lines_[ply].moves[0] == moves_[ply].move;
}

bool Findings::is_refuted(size_t ply) const {
  return is_judged(ply) && was_chosen(ply) && drops_[ply] >= kOversight;
}

void Findings::take_line(size_t ply, const SearchLine& line) {
  const Score known = lines_[ply].score;
  if (is_win(known) ? line.score >= known : !is_loss(known) || line.score <= known)
    lines_[ply] = line;
}

void Findings::take_rivals(size_t ply, const std::vector<SearchLine>& lines) {
  for (const SearchLine& line : lines) {
    if (line.moves.empty() || line.moves[0] == moves_[ply].move) continue;
    rivals_[ply] = line;
    return;
  }
}

void Findings::take_reply_to_best(size_t ply, const SearchLine& reply) {
  SearchLine& line = confirmed_[ply] = line_before(moves_[ply].best.moves.front(), reply);
  line.moves.insert(line.moves.end(), reply.moves.begin(), reply.moves.end());
}

// From the last move back, so that a combination which was played counts before its first move.
void Findings::judge(bool gives_marks) {
  if (moves_.empty()) return;
  SearchLine reply = lines_.back();
  for (size_t ply = moves_.size(); ply-- > 0;) reply = judge_move(ply, reply, gives_marks);
}

// Returns the position's line, mended by what the game went on to show.
SearchLine Findings::judge_move(size_t ply, const SearchLine& reply, bool gives_marks) {
  ReviewedMove& move = moves_[ply];
  const ExpectedPoints& expected = scales_[ply];
  const SearchLine& own = lines_[ply];
  move.best = own;
  move.played = line_before(move.move, reply);
  if (position(ply + 1).outcome() == Outcome::kDraw) move.played.score = Score::kDraw;
  drops_[ply] = expected(own.score) - expected(move.played.score);

  const bool is_played = move.move != Move::kNull && !own.moves.empty();
  const bool is_better = move.played.score > own.score;
  const bool is_overlooked =
      std::abs(drops_[ply]) >= kOversight || (is_better && is_win(move.played.score));
  const bool is_mended =
      gives_marks && is_played && is_overlooked && (is_better || was_chosen(ply));
  if (gives_marks && is_played) {
    if (is_refuted(ply) && !rivals_[ply].moves.empty()) move.best = rivals_[ply];
    const SearchLine& confirmed = confirmed_[ply];
    if (!confirmed.moves.empty() && confirmed.moves[0] == move.best.moves[0] &&
        !is_proven(move.best.score))
      move.best = confirmed;
    if (was_chosen(ply) && !is_mended) move.played = own;
    if (move.played.score >= move.best.score || move.best.moves[0] == move.move)
      move.best = move.played;
  }
  move.expected = expected(move.played.score);
  move.loss = is_played ? greater(expected(move.best.score) - move.expected, 0.0) : 0;
  move.mark = gives_marks && is_played ? mark_for(expected, move.best.score, move.played.score)
                                       : Mark::kNone;
  return is_mended ? move.best : own;
}

}  // namespace foxhound
