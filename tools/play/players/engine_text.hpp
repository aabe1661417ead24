// The lines that a referee sends to UCI and UGI engines, and reads from them.
#pragma once

#include "tools/play/players/contestant.hpp"

namespace foxhound {

// The `position` command of one game, which grows with it.
class PositionCommand {
 public:
  PositionCommand(const Rules& rules, const Opening& opening);

  const std::string& after(std::span<const Ply> plies);
  // The same, with one more move that is only expected.
  std::string after(std::span<const Ply> plies, Move expected);

 private:
  void add(Move move);

  const Rules* rules_;
  MoveStyle style_;
  PackedState state_;
  std::string text_;
  bool has_moves_ = false;
  size_t plies_ = 0;
};

// What follows the word `go`, with a space before it.
std::string go_limits(const PlayerSpec& spec, const GameClocks& clocks, Side mover);

struct EngineOption {
  std::string name;
  std::string type;
  int64_t lowest = INT64_MIN;
  int64_t highest = INT64_MAX;
};

// From the text after the word `option`.
EngineOption advertised_option(std::string_view text);

// What the `info` lines of one search have said about its best line. A bound is not its score.
class SearchInfo {
 public:
  // Takes the text after the word `info`, and ignores what it cannot read.
  void read(std::string_view text);

  Ply ply(Move move) const;
  uint64_t nodes() const { return nodes_; }

 private:
  Ply scored_{.bound = Bound::kNone};
  uint8_t depth_ = 0;
  uint64_t nodes_ = 0;
};

}  // namespace foxhound
