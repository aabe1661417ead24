#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "engine/search/jobs/limits.hpp"

namespace foxhound {

// Seconds or minutes:seconds, with any decimals, and perhaps an `s` after them.
std::optional<Milliseconds> parse_duration(std::string_view text);
// Such as "0.08" or "60".
std::string format_seconds(Milliseconds time);

struct TimeControl {
  Milliseconds base{0};
  Milliseconds increment{0};
  int64_t moves = 0;          // The base is added again after this many. Zero means never.
  bool is_hourglass = false;  // It gains the time that the other side spends.

  // From [MOVES/]TIME[+TIME] or hgTIME, as Cute Chess and fastchess spell them. Nothing for `inf`.
  // Throws InputError.
  static std::optional<TimeControl> parse(std::string_view text);
  // As in PGN's TimeControl tag.
  std::string text() const;

  bool operator==(const TimeControl&) const = default;
};

class GameClock {
 public:
  explicit GameClock(const TimeControl& control);

  Milliseconds left() const { return std::chrono::duration_cast<Milliseconds>(left_); }
  Milliseconds increment() const { return control_.increment; }
  // Zero if the base is never added again.
  int64_t moves_to_go() const {
    return control_.moves == 0 ? 0 : control_.moves - moves_made_ % control_.moves;
  }

  void charge_move(Clock::duration spent);
  void wait_for_move(Clock::duration spent);

 private:
  TimeControl control_;
  Clock::duration left_;
  int64_t moves_made_ = 0;
};

// By side. A player with no time control has none.
using GameClocks = std::array<std::optional<GameClock>, 2>;

}  // namespace foxhound
