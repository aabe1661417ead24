// The lines that a referee sends to UCI and UGI engines, and reads from them.
#pragma once

#include "tools/play/match/contestant.hpp"

namespace foxhound {

std::string position_command(const Rules& rules, const PlayedGame& game);
std::string go_command(const PlayerSpec& spec, const GameClocks& clocks, Side mover);

struct EngineOption {
  std::string name;
  std::string type;
  int64_t lowest = INT64_MIN;
  int64_t highest = INT64_MAX;
};

// From the text after the word `option`.
EngineOption advertised_option(std::string_view text);

// What the `info` lines of one search have said about its best line.
struct SearchInfo {
  Ply ply{.is_scored = false};
  uint64_t nodes = 0;

  // Takes the text after the word `info`, and ignores what it cannot read.
  void read(std::string_view text);
};

}  // namespace foxhound
