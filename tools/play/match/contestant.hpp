// A player that has a thread's attention for one game at a time.
#pragma once

#include <array>
#include <stdexcept>

#include "engine/search/jobs/limits.hpp"
#include "tools/play/games/game_loop.hpp"
#include "tools/play/match/player_spec.hpp"

namespace foxhound {

// The message says what the player did, as in "it played 'e2e5'".
class Forfeit : public std::runtime_error {
 public:
  Forfeit(Ending ending, const std::string& fault) : std::runtime_error(fault), ending_(ending) {}

  Ending ending() const { return ending_; }

 private:
  Ending ending_;
};

struct Patience {
  Milliseconds time_margin{50};  // How far a clock may run over.
  Milliseconds timeout{60'000};  // For any answer that no clock limits.
};

class GameClock {
 public:
  explicit GameClock(const TimeControl& control) : control_(control), left_(control.base) {}

  Milliseconds left() const { return std::chrono::duration_cast<Milliseconds>(left_); }
  Milliseconds increment() const { return control_.increment; }
  // Zero if the base is never added again.
  int64_t moves_to_go() const {
    return control_.moves == 0 ? 0 : control_.moves - moves_made_ % control_.moves;
  }

  void charge_move(Clock::duration spent) {
    left_ = greater(left_ - spent, Clock::duration::zero()) + control_.increment;
    if (moves_to_go() == 1) left_ += control_.base;
    ++moves_made_;
  }

 private:
  TimeControl control_;
  Clock::duration left_;
  int64_t moves_made_ = 0;
};

// By side. A player with only a node limit has none.
using GameClocks = std::array<std::optional<GameClock>, 2>;

// Both functions throw Forfeit, after which the contestant can play another game.
class Contestant {
 public:
  virtual ~Contestant() = default;

  virtual bool has_gpu() const { return false; }

  // Before its first move of a game, off the clock. `variation` may be null.
  virtual void prepare(const Opening& opening, const Variation* variation) = 0;
  // Plays a move in `game`, and charges its own clock.
  virtual void move(LiveGame& game, GameClocks& clocks) = 0;
};

}  // namespace foxhound
