#pragma once

#include <functional>
#include <optional>

#include "book/pgn/pgn_game.hpp"
#include "book/polyglot/polyglot_book.hpp"

namespace foxhound::polyglot {

struct BookRecipe {
  size_t max_plies = 40;
  uint64_t min_games = 1;    // In which a move must have been played.
  std::optional<Side> side;  // Whose moves to keep. Empty means both.
};

// Gathers the moves of games. A move earns 2 for each win of its side and 1 for each draw or
// unfinished game.
class BookMaker {
 public:
  explicit BookMaker(const BookRecipe& recipe) : recipe_(recipe) {}

  void add(const PgnGame& game);

  // In a book's order, without the moves that earned nothing. It does not depend on the games'
  // order.
  std::vector<Entry> entries();

 private:
  struct Tally {
    uint64_t key;
    uint16_t move;
    uint64_t games;
    uint64_t points;

    auto identity() const { return std::pair(key, move); }
  };

  void merge_tallies();

  BookRecipe recipe_;
  std::vector<Tally> tallies_;
  size_t merged_size_ = 0;
};

struct BookCounts {
  uint64_t games = 0;
  uint64_t bad_games = 0;
  uint64_t entries = 0;
};

// From PGN files. A bad game is left out, with a warning. Throws InputError.
BookCounts make_book(const std::vector<std::string>& inputs, const BookRecipe& recipe,
                     const std::string& output, void (*warn)(std::string_view),
                     const std::function<void(uint64_t games)>& show_progress);

}  // namespace foxhound::polyglot
