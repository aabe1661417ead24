// Turns game files into positions for trainers.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "tools/play/games/openings.hpp"

namespace foxhound {

enum class ExportFormat {
  kText,    // `position | score | result`, both for the first side.
  kBinary,  // TrainingRecord, without the file's header. Chess only.
  kBullet,  // The bullet trainer's records. Chess only.
};

struct ExportSettings {
  ExportFormat format = ExportFormat::kText;
  // Leaves out what an evaluation cannot learn from: checks, noisy best moves and proven results.
  bool filter = true;
  int threads = 1;
};

struct ExportSummary {
  uint64_t games = 0;
  uint64_t positions = 0;
  uint64_t written = 0;
  uint64_t damaged = 0;  // Stretches of the files that were skipped.
};

// Hands `write` the output in order, whatever the number of threads. Throws InputError for a file
// that is no game file, or holds another game than the first file does.
ExportSummary export_positions(std::span<const std::string> paths, const ExportSettings& settings,
                               const std::function<void(std::string_view)>& write,
                               const Warn& warn);

// Replaces only an earlier export, and only once the new one is whole.
ExportSummary export_to_file(std::span<const std::string> paths, const ExportSettings& settings,
                             const std::string& output, const Warn& warn);

}  // namespace foxhound
