#pragma once

#include "book/io/state_file.hpp"
#include "engine/perft/perft.hpp"

namespace foxhound::cli {

// A count's checkpoint in a state file. Every fault is an InputError that names the file.
class CheckpointFile {
 public:
  CheckpointFile(std::string path, const Rules& rules, const PackedState& root, int depth,
                 bool divide);

  // Empty if the file is absent or empty. It refuses any other file than this count's checkpoint.
  std::optional<PerftCheckpoint> load() const;
  void save(const PerftCheckpoint& checkpoint) const;

 private:
  StateFile file_;
  size_t sums_;
};

}  // namespace foxhound::cli
