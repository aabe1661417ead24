#include "tools/play/tune/spsa.hpp"

#include <algorithm>
#include <cmath>

namespace foxhound {

SpsaState spsa_start(std::span<const Parameter> parameters) {
  SpsaState state{{}, std::vector<Pentanomial>(parameters.size())};
  for (const Parameter& parameter : parameters) state.values.push_back(parameter.value);
  return state;
}

SpsaTrial draw_trial(std::span<const Parameter> parameters, const SpsaSchedule& schedule,
                     const SpsaState& state, uint64_t iteration, Random& random) {
  const auto last = static_cast<double>(std::max<uint64_t>(schedule.iterations, 1));
  const double now = std::min(static_cast<double>(iteration), last);
  const double stability = schedule.a_ratio * last;
  const double c_scale = std::pow(last / now, schedule.gamma);
  const double a_scale = std::pow((stability + last) / (stability + now), schedule.alpha);
  SpsaTrial trial;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    // Less than a half would often round both sides to one integer.
    const double c = std::max(parameter.c_end * c_scale, parameter.is_integer ? 0.5 : 0);
    const double a = parameter.r_end * parameter.c_end * parameter.c_end * a_scale;
    const double sign = random.below(2) == 0 ? 1 : -1;
    // Both sides share it, which keeps their distance as steady as integers allow.
    const double dither = std::ldexp(static_cast<double>(random.next() >> 40), -24);
    for (const int player : {0, 1}) {
      const double exact = state.values[i] + (player == 0 ? sign : -sign) * c;
      const double given = parameter.is_integer ? std::floor(exact + dither) : exact;
      trial.values[player].push_back(std::clamp(given, parameter.lowest, parameter.highest));
    }
    trial.first_is_plus.push_back(sign > 0);
    trial.steps.push_back(sign * a / c);
  }
  return trial;
}

void learn_from_trial(std::span<const Parameter> parameters, const SpsaTrial& trial,
                      int half_points, SpsaState& state) {
  const int net_wins = half_points - 2;
  for (size_t i = 0; i < parameters.size(); ++i) {
    state.values[i] = std::clamp(state.values[i] + net_wins * trial.steps[i], parameters[i].lowest,
                                 parameters[i].highest);
    ++state.plus_pairs[i][trial.first_is_plus[i] ? half_points : 4 - half_points];
  }
}

}  // namespace foxhound
