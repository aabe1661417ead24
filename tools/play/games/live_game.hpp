#pragma once

#include "engine/core/game_record.hpp"
#include "engine/search/table/tablebase.hpp"
#include "tools/play/games/played_game.hpp"

namespace foxhound {

// When to end a game before its rules do. Plies count from the end of the opening, and a zero
// switches its test off.
struct Adjudication {
  static constexpr int kMostPlies = 100'000;

  int win_plies = 0;  // In a row that give the same side at least `win_score`.
  int win_score = 2000;
  int draw_plies = 0;  // In a row within `draw_score` of zero, once `draw_after` have been played.
  int draw_score = 10;
  int draw_after = 80;
  int max_plies = 2000;                  // Then it is a draw. Never zero.
  int opening_limit = 0;                 // A first score beyond this makes the opening lopsided.
  const Tablebase* tablebase = nullptr;  // Its result ends the game.

  // Judges by score only in chess: other games' scores have other scales, and some have no draws.
  static Adjudication usual_for(const Rules& rules);
};

// A game in progress, with its referee.
class LiveGame {
 public:
  LiveGame(const Rules& rules, const Adjudication& adjudication, uint64_t number, Opening opening);

  const GameRecord& record() const { return record_; }
  const PlayedGame& played() const { return game_; }
  Side side() const { return record_.rules().side(record_.state()); }
  bool is_over() const { return is_over_; }

  // The move is legal, and the game is not over.
  void play(const PlayedPly& ply, uint64_t nodes);
  // The side to move loses, unless it ran out of time against a side that cannot win.
  void forfeit(Ending ending, std::string fault);

  PlayedGame take() { return std::move(game_); }

 private:
  void count_runs(const PlayedPly& ply, Side mover);
  void adjudicate();
  void end_with(Outcome outcome, Ending ending);
  void end(GameResult result, Ending ending);

  GameRecord record_;
  Adjudication adjudication_;
  PlayedGame game_;
  int winning_run_ = 0;
  Side winning_side_ = Side::kFirst;
  int drawn_run_ = 0;
  bool is_over_ = false;
};

}  // namespace foxhound
