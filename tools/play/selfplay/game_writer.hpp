#pragma once

#include "book/io/output_file.hpp"
#include "tools/play/selfplay/game_codec.hpp"
#include "tools/play/selfplay/game_file.hpp"

namespace foxhound {

// Appends games to a game file, which it creates if need be.
class GameWriter {
 public:
  // Cuts off a torn tail. Throws InputError, and changes nothing, if the file holds anything but
  // games by these rules.
  GameWriter(const std::string& path, const Rules& rules, const Warn& warn);

  // Each call gives a number that no game in the file has had.
  uint64_t take_opening_number() { return block_.openings_used++; }

  // The game may wait for the next flush().
  void add(const PlayedGame& game);
  void flush();

  uint64_t bytes_written() const { return bytes_written_; }
  bool found_damage() const { return found_damage_; }

 private:
  void resume(const std::string& path, const Rules& rules, const Warn& warn);

  GameCodec codec_;
  AppendFile file_;
  GameBlock block_;
  uint64_t bytes_written_ = 0;
  bool found_damage_ = false;
};

}  // namespace foxhound
