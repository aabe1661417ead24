// A game of Go as a GTP controller runs it: either colour may move, and moves can be taken back.
#pragma once

#include <optional>
#include <vector>

#include "engine/games/go/position.hpp"
#include "protocol/service/session/session.hpp"

namespace foxhound::gtp {

// Main time, and then Canadian overtime: `period` for each `period_stones` moves.
struct TimeRules {
  Milliseconds main{0};
  Milliseconds period{3000};
  int64_t period_stones = 1;
  bool is_byoyomi = false;
};

struct ClockReading {
  Milliseconds left;
  int64_t stones;  // To play in that time. Zero in main time.
};

enum class Manners {
  kUsual,    // It resigns a lost game, and passes after a pass once it has won.
  kCleanUp,  // It never resigns, and takes dead stones off before it passes.
};

class GoPlayer {
 public:
  explicit GoPlayer(Session& session);

  const go::Position& position() const { return positions_.back(); }

  // Each starts the clocks again.
  void start_game(std::vector<go::Position> positions);
  void set_time_rules(const TimeRules& rules);

  void set_komi(int halves);
  void set_clock(Side side, ClockReading reading);

  // Each returns false, and changes nothing, if that cannot be done.
  bool play(Side side, Move move);
  bool undo();

  // The game so far, with that side to move.
  GameRecord record_for(Side side) const;
  // Nothing means that it resigns. The time comes off that side's clock.
  std::optional<Move> choose_move(Side side, Manners manners);

 private:
  SearchLimits limits_for(Side side) const;
  void charge(Side side, Milliseconds used);

  Session& session_;
  std::vector<go::Position> positions_{go::Position(go::kLargestSize)};
  TimeRules time_rules_;
  ClockReading clocks_[2]{};
};

// GTP's standard places for this many stones. Empty if the board has none for so many.
std::vector<int> fixed_handicap_points(int size, int64_t stones);

}  // namespace foxhound::gtp
