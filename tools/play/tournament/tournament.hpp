#pragma once

#include "tools/play/tournament/standings.hpp"

namespace foxhound {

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
