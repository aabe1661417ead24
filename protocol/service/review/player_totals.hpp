// Each player's totals over a file of games.
#pragma once

#include <map>

#include "protocol/service/review/reviewed_game.hpp"

namespace foxhound {

class PlayerTotals {
 public:
  static constexpr size_t kMostPlayers = 100'000;

  struct Player {
    std::string name;
    uint64_t games = 0;
    uint64_t half_points = 0;
    MoveTally tally{};
  };

  // One side's part of a game, as a line that add() takes.
  static std::string line_for(const ReviewedGame& game, Side side);

  // Players beyond kMostPlayers count together, as "others".
  void add(std::string_view line);

  // Those with the most games first.
  std::vector<Player> ranked() const;
  std::string csv() const;
  // Of the first few, for a terminal.
  std::string table() const;

 private:
  std::map<std::string, Player, std::less<>> players_;
};

std::string one_decimal(double number);

}  // namespace foxhound
