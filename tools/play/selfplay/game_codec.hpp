// Whole games as bytes: the contents of a game file's blocks. docs/selfplay.md gives the layout.
#pragma once

#include <string>
#include <string_view>

#include "engine/core/rules.hpp"
#include "tools/play/games/played_game.hpp"

namespace foxhound {

// Keeps the opening, the moves with their scores, and the result.
class GameCodec {
 public:
  explicit GameCodec(const Rules& rules) : rules_(rules) {}

  void append(const PlayedGame& game, std::string& bytes) const;

  // Removes the first game from `bytes`. Throws InputError, but does not check the moves.
  void take(std::string_view& bytes, PlayedGame& game) const;

 private:
  const Rules& rules_;
  PackedState start_ = rules_.start();
  std::string start_text_ = rules_.format_position(start_);
};

}  // namespace foxhound
