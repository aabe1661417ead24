// A tournament, its results, and the forms in which they are shown.
#pragma once

#include "tools/play/match/event.hpp"
#include "tools/play/tournament/ratings.hpp"

namespace foxhound {

struct Tally {
  uint64_t wins = 0;
  uint64_t draws = 0;
  uint64_t losses = 0;

  uint64_t games() const { return wins + draws + losses; }
  double points() const { return static_cast<double>(2 * wins + draws) / 2; }
  // From 0 to 1, and not a number without games.
  double score() const { return points() / static_cast<double>(games()); }
};

struct Standing {
  std::string name;  // In UTF-8, with no control characters.
  Rating rating;
  Tally total;
  uint64_t forfeits = 0;
  std::vector<Tally> against;  // By place in the standings.
};

struct Standings {
  std::string title;
  std::vector<Standing> players;  // Best first.
  uint64_t games = 0;
  bool is_final = false;

  static Standings of(const Event& event, bool is_final);

  std::string table(size_t most_players = SIZE_MAX) const;
  std::string crosstable() const;
  // One page with no outside parts. Until it is final, it reloads itself.
  std::string html() const;
};

extern const FileKind kTournamentPageKind;

struct TournamentSettings {
  EventSettings event;
  std::optional<std::string> html_path;
  std::function<void(const Standings&)> show_progress = [](const Standings&) {};
};

struct TournamentReport {
  Standings standings;
  bool used_gpu = false;
  uint64_t nodes = 0;
  double seconds = 0;

  std::string text() const;
  std::string json() const;
};

// Keeps the page up to date as it goes. Throws InputError.
TournamentReport play_tournament(const GameModule& game, TournamentSettings settings,
                                 const Openings& openings);

}  // namespace foxhound
