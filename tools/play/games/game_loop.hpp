// Plays many games at once, one job a move.
#pragma once

#include <array>
#include <limits>
#include <memory>
#include <optional>

#include "engine/search/jobs/job.hpp"
#include "tools/play/games/live_game.hpp"

namespace foxhound {

// What one game changes in a player's settings.
struct Variation {
  Tunables tunables;                                           // For Foxhound inside this process.
  std::vector<std::pair<std::string, std::string>> options{};  // For an outside engine.
};

struct GameOrder {
  uint64_t number = 0;
  Opening opening;
  std::array<uint8_t, 2> players = {};                                   // By side.
  std::shared_ptr<const std::array<Variation, 2>> variations = nullptr;  // By player.
  const Adjudication* adjudication = nullptr;  // In place of the usual one.
};

// Decides which games are played, and takes them when they end. Calls never overlap.
class Organiser {
 public:
  virtual ~Organiser() = default;

  // Nothing if no game should start now. Play ends when none is in progress either.
  virtual std::optional<GameOrder> next_game() = 0;
  virtual void finish(PlayedGame game) = 0;
  // Called many times a second. False abandons the games in progress.
  virtual bool keep_going() = 0;
  // Until no more games will start.
  virtual double seconds_left() const { return std::numeric_limits<double>::infinity(); }
};

// `player` holds the limits and the profile.
Job job_for(const LiveGame& game, const Job& player);

// Throws std::logic_error unless the result has a legal move.
void play_result(LiveGame& game, const JobResult& result);

// GameOrder::players indexes `players`, each of which has its own profile, and keeps its table and
// history through a game.
void play_games(const Rules& rules, const Adjudication& adjudication, JobRunner& runner,
                std::span<const Job> players, Organiser& organiser);

}  // namespace foxhound
