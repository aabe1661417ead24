// Endless chess self-play for a trainer, in rounds. Between rounds the games wait, the device is
// free, and the net may change. docs/training.md describes the output.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/search/jobs/game_module.hpp"
#include "tools/play/games/openings.hpp"

namespace foxhound {

struct StreamSettings {
  using OpenRunner = std::function<std::unique_ptr<JobRunner>(const Profile&, const Job& largest)>;

  uint64_t nodes = 400;
  double lambda = 0.85;
  uint64_t seed = 1;
  std::vector<BookPosition> book;  // If there is one, most games start from it.
  // A thread feeds each, as one cannot keep a whole GPU busy with short searches.
  std::vector<OpenRunner> runners;
  // Takes binary exports, one after another. Calls never overlap.
  std::function<void(std::string_view)> write;
};

struct StreamCounts {
  uint64_t games = 0;
  uint64_t positions = 0;
  uint64_t nodes = 0;
};

class TrainingStream {
 public:
  // Throws InputError if a position of the book has too many men to train on.
  explicit TrainingStream(StreamSettings settings);
  ~TrainingStream();

  // Writes the games that end in this time, and then an export with no records. Throws InputError
  // unless the profile has a net.
  StreamCounts play_round(const Profile& profile, double seconds);

 private:
  class Feeder;

  StreamSettings settings_;
  std::vector<std::unique_ptr<Feeder>> feeders_;
};

}  // namespace foxhound
