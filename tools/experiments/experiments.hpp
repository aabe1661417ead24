// The published GPU search experiments, repeated against the CPU.
#pragma once

#include <optional>
#include <string>

#include "gpu/experiments/lab.hpp"

namespace foxhound {

struct ExperimentSettings {
  int gpu_id;
  gpu::LabOptions lab;
  std::optional<std::string> plot;
};

// Prints tables row by row. False if a result differs from the CPU's. Throws InputError.
bool run_experiments(const ExperimentSettings& settings, void (*print_line)(std::string_view));

}  // namespace foxhound
