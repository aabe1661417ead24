// An event is a match or a tournament: pairings, each of which plays pairs of games.
#pragma once

#include <limits>

#include "tools/play/match/statistics.hpp"
#include "tools/play/players/engine_games.hpp"

namespace foxhound {

// The two players of a pairing.
struct Matchup {
  uint8_t first;
  uint8_t second;
};

// A pairing's results, for its first player.
struct MatchScore {
  Pentanomial pairs = {};
  std::array<uint64_t, 3> games = {};     // Losses, draws and wins.
  std::array<uint64_t, 2> forfeits = {};  // By player.

  bool operator==(const MatchScore&) const = default;
};

struct EventSettings {
  static constexpr size_t kMostPlayers = 128;

  PlaySetup play;
  bool is_gauntlet = false;  // The first player meets the others, who do not meet each other.
  // Of each pairing, with those that an earlier run played.
  uint64_t pairs = std::numeric_limits<uint64_t>::max();
  // No pair starts after this.
  double seconds = std::numeric_limits<double>::infinity();
  std::optional<Sprt> sprt;  // Tests the first pairing.
  std::string title = "Foxhound match";
  std::optional<std::string> pgn_path;
  std::optional<std::string> state_path;

  // In an order that a further player only extends.
  std::vector<Matchup> pairings() const {
    std::vector<Matchup> all;
    for (size_t second = 1; second < play.players.size(); ++second) {
      for (size_t first = 0; first < (is_gauntlet ? 1 : second); ++first)
        all.push_back({static_cast<uint8_t>(first), static_cast<uint8_t>(second)});
    }
    return all;
  }
};

// "first", "second", "player-3" and so on.
inline std::string player_label(size_t player) {
  return player == 0 ? "first" : player == 1 ? "second" : "player-" + std::to_string(player + 1);
}

}  // namespace foxhound
