#include "tools/play/tune/tuned_player.hpp"

#include <algorithm>

#include "engine/core/text.hpp"
#include "tools/play/players/outside_engine.hpp"

namespace foxhound {
namespace {

double step_of(const auto& tunable) {
  if constexpr (requires { tunable.step; }) {
    return tunable.step;
  } else {
    return (tunable.highest - tunable.lowest) / 20.0;
  }
}

void check_spin(const Parameter& parameter, int64_t lowest, int64_t highest) {
  if (!parameter.is_integer)
    throw InputError(in_quotes(parameter.name) + " takes whole numbers, so its type must be int");
  if (parameter.lowest >= static_cast<double>(lowest) &&
      parameter.highest <= static_cast<double>(highest)) {
    return;
  }
  throw InputError(in_quotes(parameter.name) + " is given the range " +
                   format_parameter_value(parameter.lowest) + " to " +
                   format_parameter_value(parameter.highest) + ", but takes only " +
                   std::to_string(lowest) + " to " + std::to_string(highest));
}

const TunableInfo& tunable_for(const Parameter& parameter) {
  for (const TunableInfo& tunable : kTunableList) {
    if (!equals_ignoring_case(tunable.name, parameter.name)) continue;
    check_spin(parameter, tunable.lowest, tunable.highest);
    return tunable;
  }
  throw InputError("Foxhound has no tunable " + in_quotes(parameter.name));
}

std::string option_for(const Parameter& parameter, const PlayerSpec& player,
                       std::span<const EngineOption> options) {
  for (const EngineOption& option : options) {
    if (!equals_ignoring_case(option.name, parameter.name)) continue;
    // Engines offer a real number as a string, for want of such a type in UCI.
    if (option.type == "spin") {
      check_spin(parameter, option.lowest, option.highest);
    } else if (option.type != "string") {
      throw InputError(in_quotes(option.name) + " is of type " + in_quotes(option.type) +
                       ", and only a spin or a string can be tuned");
    }
    return option.name;
  }
  throw InputError(in_quotes(player.command.front()) + " has no option " +
                   in_quotes(parameter.name));
}

}  // namespace

std::vector<Parameter> default_parameters(const PlayerSpec& player) {
  constexpr double kUsualRate = 0.002;
  if (player.is_outside()) throw InputError("an outside engine needs --parameters");
  std::vector<Parameter> parameters;
  for (const TunableInfo& tunable : kTunableList) {
    if (step_of(tunable) <= 0) continue;
    parameters.push_back({std::string(tunable.name), true,
                          static_cast<double>(player.profile.tunables.*tunable.field),
                          static_cast<double>(tunable.lowest), static_cast<double>(tunable.highest),
                          step_of(tunable), kUsualRate});
  }
  return parameters;
}

std::function<Variation(std::span<const double>)> bind_parameters(
    const std::vector<Parameter>& parameters, const PlayerSpec& player, const Rules& rules,
    Patience patience) {
  if (player.is_outside()) {
    const std::vector<EngineOption> options = introduce_engine(player, rules, patience).options;
    std::vector<std::string> names(parameters.size());
    for (size_t i = 0; i < names.size(); ++i) names[i] = option_for(parameters[i], player, options);
    return [names](std::span<const double> values) {
      Variation variation;
      for (size_t i = 0; i < names.size(); ++i)
        variation.options.emplace_back(names[i], format_parameter_value(values[i]));
      return variation;
    };
  }
  std::vector<const TunableInfo*> tunables(parameters.size());
  for (size_t i = 0; i < tunables.size(); ++i) tunables[i] = &tunable_for(parameters[i]);
  if (!kIsTuningBuild) throw InputError("tunables need a build with -DFOXHOUND_TUNING=ON");
  return [tunables, usual = player.profile.tunables](std::span<const double> values) {
    Variation variation{.tunables = usual};
    for (size_t i = 0; i < tunables.size(); ++i)
      variation.tunables.*tunables[i]->field = static_cast<int16_t>(values[i]);
    return variation;
  };
}

}  // namespace foxhound
