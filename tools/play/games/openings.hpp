#pragma once

#include <functional>
#include <string>
#include <vector>

#include "book/io/line_reader.hpp"
#include "engine/core/game_record.hpp"
#include "engine/core/random.hpp"
#include "tools/play/games/played_game.hpp"

namespace foxhound {

using Warn = std::function<void(std::string_view message)>;

struct BookPosition {
  PackedState state;
  bool chess960 = false;
};

// Each position line, or the end of each PGN game. Throws InputError, naming the line, for an
// entry that is bad or is a finished game, and if there is none.
std::vector<BookPosition> read_opening_book(LineReader lines, const Rules& rules);

// Plays up to `count` random moves in `game`, which is where `opening` ends, and adds them to it.
// It stops before one that would end the game.
void add_random_moves(Opening& opening, GameRecord& game, int count, Random& random);

// An endless numbered series of openings that depends only on the arguments: the book in a
// shuffled order, each position followed by `random_plies` random moves or by one more.
class Openings {
 public:
  // An empty book stands for the game's start.
  Openings(const Rules& rules, std::vector<BookPosition> book, int random_plies, uint64_t seed);

  const Rules& rules() const { return *rules_; }
  uint64_t seed() const { return seed_; }
  bool adds_random_moves() const { return random_plies_ > 0; }
  Opening at(uint64_t number) const;
  // Where that opening ends.
  PackedState position_at(uint64_t number) const;

  // Whether that opening is sure to be the same as an earlier one.
  bool is_repeat(uint64_t number) const { return random_plies_ == 0 && number >= book_.size(); }

  // Differs between two series that differ.
  uint64_t fingerprint() const;

 private:
  const Rules* rules_;
  std::vector<BookPosition> book_;
  int random_plies_;
  uint64_t seed_;
};

// Openings of which no two end in the same position, as a game that is played again is no new
// evidence. One that would gets more random moves.
class FreshOpenings {
 public:
  explicit FreshOpenings(const Openings& openings);

  // `number` is at least that of the last call. Nothing once no new position can be found.
  const std::optional<Opening>& at(uint64_t number);
  bool has_lengthened() const { return has_lengthened_; }

 private:
  std::optional<Opening> next();
  // Marks the position, and returns whether it was new.
  bool claim(const GameRecord& game);

  const Openings* openings_;
  // A Bloom filter, so that memory is flat. Its rare false alarm only lengthens an opening.
  std::vector<bool> seen_;
  uint64_t drawn_ = 0;  // From `openings_`.
  uint64_t given_ = 0;
  std::optional<Opening> last_;
  bool has_lengthened_ = false;
};

}  // namespace foxhound
