// The work of `parity solve` and `parity verify`. Each function throws InputError.
#pragma once

#include <optional>

#include "engine/parity/game_file.hpp"
#include "gpu/parity/parity_solver.hpp"
#include "protocol/service/devices/device_choice.hpp"

namespace foxhound {

struct ParitySettings {
  std::string input;
  gpu::ParityOptions options;
  bool preprocesses;
  DeviceRequest device;
};

// Writes the solution, and then its sizes and times to standard error.
void solve_parity_file(const ParitySettings& settings, const parity::WriteText& write);

// What is wrong with the solution, if anything.
std::optional<std::string> verify_parity_files(const std::string& game,
                                               const std::string& solution);

}  // namespace foxhound
