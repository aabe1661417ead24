// Simultaneous perturbation stochastic approximation, with OpenBench's gains. Any number of trials
// may be open at once.
#pragma once

#include <array>

#include "engine/core/random.hpp"
#include "tools/play/match/statistics.hpp"
#include "tools/play/tune/parameter_list.hpp"

namespace foxhound {

struct SpsaSchedule {
  uint64_t iterations = 0;  // Zero keeps c_end and r_end throughout.
  double alpha = 0.602;
  double gamma = 0.101;
  double a_ratio = 0.1;  // A, as a share of the iterations.
};

// One pair of games between two perturbations of the values. Each vector is by parameter.
struct SpsaTrial {
  std::array<std::vector<double>, 2> values;  // By player.
  std::vector<bool> first_is_plus;
  std::vector<double> steps;  // What each net win of the first player adds.
};

struct SpsaState {
  std::vector<double> values;
  std::vector<Pentanomial> plus_pairs;  // How each parameter's + side has fared.
};

SpsaState spsa_start(std::span<const Parameter> parameters);

// `iteration` counts from one.
SpsaTrial draw_trial(std::span<const Parameter> parameters, const SpsaSchedule& schedule,
                     const SpsaState& state, uint64_t iteration, Random& random);

// The first player earned `half_points`, from 0 to 4.
void learn_from_trial(std::span<const Parameter> parameters, const SpsaTrial& trial,
                      int half_points, SpsaState& state);

}  // namespace foxhound
