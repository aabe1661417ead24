#pragma once

#include "engine/core/game_record.hpp"
#include "tools/play/games/played_game.hpp"

namespace foxhound::load {

// A game in which the server plays both sides, with every answer checked.
class CheckedGame {
 public:
  CheckedGame(const Rules& rules, const Opening& opening);

  bool is_over(int64_t most_plies) const { return plies_ >= most_plies || record_.outcome(); }
  const std::string& position_command() const { return command_; }

  // True once the line was a `bestmove`. Throws InputError unless the whole line of play is legal
  // here, which another client's would seldom be.
  bool take_answer(std::string_view line);
  // The same, for the answer to `d`, which must end with this position.
  bool take_drawing(std::string_view line) const;

 private:
  void play(Move move);

  GameRecord record_;
  std::string command_ = "position startpos moves";
  int64_t plies_ = 0;
  Move announced_ = Move::kNone;
};

}  // namespace foxhound::load
