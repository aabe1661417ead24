// A player of a match, as the user describes it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "book/io/state_file.hpp"
#include "engine/search/jobs/game_module.hpp"
#include "engine/search/jobs/job.hpp"
#include "tools/play/players/time_control.hpp"

namespace foxhound {

struct PlayerSpec {
  static constexpr int64_t kDefaultNodes = 5000;
  static constexpr int64_t kMostNodes = 1'000'000'000'000;

  std::string name;
  bool has_own_name = false;     // The user gave it.
  std::optional<int64_t> nodes;  // At least one of these four is set.
  std::optional<int64_t> depth;
  std::optional<TimeControl> clock;
  std::optional<Milliseconds> move_time;
  std::optional<Milliseconds> time_margin;  // In place of the usual one.
  std::vector<std::pair<std::string, std::string>> options;

  // An outside engine, unless the command is empty.
  std::vector<std::string> command;
  std::string folder;
  bool speaks_ugi = false;
  bool ponders = false;
  bool restarts = false;  // For each game.

  // Foxhound inside this process.
  std::string eval_file = "default";
  Profile profile;

  bool is_outside() const { return !command.empty(); }
  // Each of its moves is a self-contained job, so that it can play many games at once.
  bool is_batched() const { return !is_outside() && !clock && !move_time && options.empty(); }
  // The limits of a batched player's search.
  Job job(uint8_t profile_index) const;

  // Its program, its net, and the files that its arguments and options name, but for logs.
  std::vector<std::string> files() const;
  // All that decides how it plays: its settings under `label`, its files' contents under
  // `label`-files, and for a player inside, this release's search and net under `label`-release.
  RunIdentity identity(const std::string& label) const;
};

// KEY=VALUE settings, in which no key but `arg` comes twice.
using PlayerSettings = std::vector<std::string>;

// From a list with commas between the settings. A comma that no key follows is part of a value, as
// is a doubled one.
PlayerSettings split_settings(std::string_view list);

// Its `own` settings override the `common` ones. Throws InputError.
PlayerSpec parse_player(const PlayerSettings& common, const PlayerSettings& own,
                        const GameModule& game, std::string default_name);

}  // namespace foxhound
