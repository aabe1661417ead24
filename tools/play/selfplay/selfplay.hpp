// Games of the engine against itself, as training data.
#pragma once

#include <functional>
#include <limits>

#include "engine/search/jobs/job.hpp"
#include "protocol/service/devices/chosen_runner.hpp"
#include "tools/play/games/game_loop.hpp"
#include "tools/play/selfplay/game_file.hpp"

namespace foxhound {

struct SelfplaySummary {
  uint64_t games = 0;
  uint64_t positions = 0;
  uint64_t nodes = 0;
  uint64_t results[3] = {};  // By GameResult.
  uint64_t dropped_openings = 0;
  double seconds = 0;

  double per_second(uint64_t count) const { return static_cast<double>(count) / seconds; }
};

struct SelfplaySettings {
  uint64_t nodes = 0;  // A move starts no new depth after this many.
  Adjudication adjudication;
  uint64_t games = std::numeric_limits<uint64_t>::max();
  // No game starts after this. Those in progress finish, or the data would favour short games.
  double seconds = std::numeric_limits<double>::infinity();
  std::function<void(const SelfplaySummary&)> show_progress = [](const SelfplaySummary&) {};
  // If set, it plays the games in place of the runner.
  std::function<void(const Adjudication&, const Job& player, Organiser&)> play_elsewhere{};
};

// The limits of each move's search.
Job selfplay_job(uint64_t nodes);

// Throws InputError if the file cannot be written, or if opening after opening is lopsided.
SelfplaySummary run_selfplay(const SelfplaySettings& settings, const Openings& openings,
                             JobRunner& runner, GameWriter& writer, const Warn& warn);

struct SelfplayRun {
  SelfplaySettings settings;
  std::string output;
  std::vector<std::string> inputs;  // The book and the net, which the output must not be.
  std::function<ChosenRunner(const Job& player)> open_runner;
};

struct SelfplayReport {
  SelfplaySummary done;
  bool used_gpu = false;
  uint64_t bytes = 0;  // Added to the file.
  bool found_damage = false;
};

// Creates the game file, or adds to it. Throws InputError.
SelfplayReport add_selfplay_games(const SelfplayRun& run, const Openings& openings,
                                  const Warn& warn);

}  // namespace foxhound
