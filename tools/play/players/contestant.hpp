// A player that has a thread's attention for one game at a time.
#pragma once

#include <stdexcept>

#include "tools/play/games/game_loop.hpp"
#include "tools/play/players/player_spec.hpp"

namespace foxhound {

// The message says what the player did, as in "it played 'e2e5'".
class Forfeit : public std::runtime_error {
 public:
  Forfeit(Ending ending, const std::string& fault) : std::runtime_error(fault), ending_(ending) {}

  static Forfeit on_time() { return {Ending::kOutOfTime, "it ran out of time"}; }

  Ending ending() const { return ending_; }

 private:
  Ending ending_;
};

struct Patience {
  Milliseconds time_margin{50};  // How far a clock or a move's time may run over.
  Milliseconds timeout{60'000};  // For any answer that neither limits.
};

// The longest that a move may take, with the margin. Nothing if time does not limit it.
inline std::optional<Milliseconds> time_allowed(const PlayerSpec& spec,
                                                const std::optional<GameClock>& clock,
                                                Patience patience) {
  if (!clock && !spec.move_time) return std::nullopt;
  return lesser(clock ? clock->left() : Milliseconds::max(),
                spec.move_time.value_or(Milliseconds::max())) +
         spec.time_margin.value_or(patience.time_margin);
}

class Contestant {
 public:
  virtual ~Contestant() = default;

  virtual bool has_gpu() const { return false; }

  // Does the slow part of the first prepare(). Throws InputError if it cannot play at all.
  virtual void warm_up() {}
  // It is not in the next game, and may give back what it holds.
  virtual void rest() {}

  // These two throw Forfeit, after which it can play another game.
  // Before its first move of a game, off the clock. `variation` may be null.
  virtual void prepare(const Opening& opening, const Variation* variation) = 0;
  // Plays a move in `game`, and returns the time that it took.
  virtual Clock::duration move(LiveGame& game, const GameClocks& clocks) = 0;

  // After its move, if the game goes on.
  virtual void ponder(const LiveGame& /*game*/, const GameClocks& /*clocks*/) {}
  virtual void end_game() {}
};

}  // namespace foxhound
