// A whole tune, with its files, and what it shows of its parameters.
#pragma once

#include "tools/play/players/engine_games.hpp"
#include "tools/play/tune/tuner.hpp"

namespace foxhound {

struct TuneReport {
  std::vector<Parameter> parameters;  // As they started.
  TuneProgress progress;
  bool used_gpu = false;
  uint64_t nodes = 0;
  double seconds = 0;

  std::string text() const;
  std::string json() const;
  // The parameter list, with the values as they stand.
  std::string tuned_list() const;
  // An SVG picture, with a panel for each value's course.
  std::string plot() const;
};

struct TuneSettings {
  PlaySetup play;             // With the tuned player twice.
  TunerSettings tuner;        // Its parameters, variations and state come from the rest.
  bool limits_batch = false;  // Whether `play.concurrency` holds for batched players too.
  std::optional<std::string> list_path;  // Without one, Foxhound's tunables.
  std::optional<std::string> book_path;
  std::optional<std::string> output_path;
  std::optional<std::string> plot_path;
  std::optional<std::string> state_path;
};

// `show` comes before the outputs are written, so that a full disk loses no result. Throws
// InputError.
void play_tune(const GameModule& game, TuneSettings settings, const Openings& openings,
               const std::function<void(const TuneReport&)>& show);

}  // namespace foxhound
