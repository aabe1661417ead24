// Turns users' own labelled chess positions into the trainer's records.
#pragma once

#include <span>
#include <string>

#include "tools/play/games/openings.hpp"

namespace foxhound {

struct ImportSummary {
  uint64_t positions = 0;
  uint64_t written = 0;  // Checks and mate scores teach an evaluation nothing, and are left out.
  uint64_t bad_records = 0;
};

// A bad row is told to `warn`. Throws InputError, and writes nothing, if the labels are unclear.
ImportSummary import_positions(std::span<const std::string> paths, bool labels_are_for_mover,
                               const std::string& output, const Warn& warn);

}  // namespace foxhound
