// A player of a match, as the user describes it.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/search/jobs/game_module.hpp"
#include "engine/search/jobs/job.hpp"

namespace foxhound {

struct TimeControl {
  std::chrono::milliseconds base{0};
  std::chrono::milliseconds increment{0};
  int64_t moves = 0;  // The base is added again after this many. Zero means never.

  // From [MOVES/]SECONDS[+SECONDS]. Throws InputError.
  static TimeControl parse(std::string_view text);
};

struct PlayerSpec {
  static constexpr int64_t kDefaultNodes = 5000;
  static constexpr int64_t kMostNodes = 1'000'000'000'000;

  std::string name;
  std::optional<int64_t> nodes;  // At least one of these three is set.
  std::optional<TimeControl> clock;
  std::optional<std::chrono::milliseconds> move_time;
  std::vector<std::pair<std::string, std::string>> options;

  // An outside engine, unless the command is empty.
  std::vector<std::string> command;
  bool speaks_ugi = false;

  // Foxhound inside this process.
  std::string eval_file = "default";
  Profile profile;

  bool is_outside() const { return !command.empty(); }
  // Each of its moves is a self-contained job, so that it can play many games at once.
  bool is_batched() const { return !is_outside() && !clock && !move_time && options.empty(); }
  // The limits of a batched player's search.
  Job job(uint8_t profile_index) const;
  // All that decides how it plays.
  std::string identity() const;
};

// From KEY=VALUE settings, of which later ones win. Throws InputError.
PlayerSpec parse_player(std::span<const std::string> settings, const GameModule& game,
                        std::string default_name);

}  // namespace foxhound
