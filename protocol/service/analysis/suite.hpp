// `analyze --suite`: the whole engine searches one position at a time, and its answers are scored.
#pragma once

#include "protocol/service/session/session.hpp"

namespace foxhound {

struct SuiteSettings {
  std::string input;
  const GameModule* game = nullptr;
  std::string eval_file;
  std::optional<std::string> syzygy;
  int threads = 1;
  DeviceSettings device;
  std::vector<std::pair<std::string, std::string>> options;
  SearchLimits limits;
  std::function<void(std::string_view json)> print;
};

struct SuiteScore {
  uint64_t positions = 0;
  uint64_t solved = 0;
  uint64_t points = 0;
  uint64_t most_points = 0;
  uint64_t mates = 0;
  uint64_t mates_found = 0;
  uint64_t bad_records = 0;
  bool used_gpu = false;
  double seconds = 0;
};

// Prints a line for each position. Throws InputError.
SuiteScore run_suite(const SuiteSettings& settings);

}  // namespace foxhound
