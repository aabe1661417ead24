// OpenBench's list of SPSA parameters: `name, int, value, min, max, c_end, r_end` on each line.
// Each sets one of Foxhound's tunables, or an outside engine's option.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "book/io/line_reader.hpp"
#include "tools/play/players/contestant.hpp"

namespace foxhound {

struct Parameter {
  std::string name;
  bool is_integer = true;  // What the engine is given. `value` may have a fraction either way.
  double value = 0;
  double lowest = 0;
  double highest = 0;
  double c_end = 0;  // The last pair's perturbation.
  double r_end = 0;  // The last pair's learning rate.
};

inline constexpr size_t kMostParameters = 2000;

// Throws InputError, naming the line.
std::vector<Parameter> read_parameter_list(LineReader lines);
std::string format_parameter_list(std::span<const Parameter> parameters);

// With ten digits at most, and no trailing zeros.
std::string format_parameter_value(double value);

// Every tunable that has a step, at the player's value. Throws InputError for an outside engine.
std::vector<Parameter> default_parameters(const PlayerSpec& player);

// From a value for each parameter to what the player is told. An outside engine is started once, to
// ask for its options. Throws InputError if the player lacks a parameter or a part of its range.
std::function<Variation(std::span<const double>)> bind_parameters(
    const std::vector<Parameter>& parameters, const PlayerSpec& player, const Rules& rules,
    Patience patience);

}  // namespace foxhound
