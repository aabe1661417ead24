#include "tools/play/tune/parameter_list.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"
#include "tools/play/players/outside_engine.hpp"

namespace foxhound {
namespace {

// A spreadsheet may separate the fields by semicolons or tabs, quote them, and add empty ones.
std::vector<std::string> parameter_fields(std::string_view line) {
  char separator = ',';
  for (const char other : {'\t', ';'}) {
    if (std::ranges::count(line, other) >= 6 && line.find(',') > line.find(other))
      separator = other;
  }
  std::vector<std::string> fields;
  while (!line.empty()) {
    const size_t end = std::min(line.find(separator), line.size());
    std::string_view field = trim(line.substr(0, end));
    if (field.size() >= 2 && field.front() == '"' && field.back() == '"')
      field = trim(field.substr(1, field.size() - 2));
    if (!field.empty() || !fields.empty()) fields.emplace_back(field);
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

double parameter_number(std::string_view what, std::string_view text) {
  constexpr double kLargest = 1e9;
  const std::optional<double> value = parse_real(text);
  if (value && std::abs(*value) <= kLargest) return *value;
  throw InputError(std::string(what) + " is " + in_quotes(text) +
                   ", not a number such as 70 or 0.002, within 1e9 of zero");
}

void check_range(const Parameter& parameter) {
  const auto refuse = [&](const std::string& fault) {
    throw InputError(in_quotes(parameter.name) + " " + fault);
  };
  const std::string range =
      format_parameter_value(parameter.lowest) + " to " + format_parameter_value(parameter.highest);
  if (parameter.lowest >= parameter.highest) refuse("has the empty range " + range);
  if (parameter.is_integer && (parameter.lowest != std::floor(parameter.lowest) ||
                               parameter.highest != std::floor(parameter.highest))) {
    refuse("is an int, but its range is " + range);
  }
  if (parameter.value < parameter.lowest || parameter.value > parameter.highest)
    refuse("starts at " + format_parameter_value(parameter.value) + ", outside its range " + range);
  if (parameter.c_end < 1e-9) refuse("needs a c_end above zero");
  if (parameter.r_end < 0) refuse("has a negative r_end");
}

Parameter parse_parameter(const std::vector<std::string>& fields) {
  if (fields.size() != 7) {
    throw InputError("it has " + std::to_string(fields.size()) +
                     " fields, not the 7 of `name, int, value, min, max, c_end, r_end`");
  }
  const bool is_integer = equals_ignoring_case(fields[1], "int");
  if (!is_integer && !equals_ignoring_case(fields[1], "float"))
    throw InputError("the type is " + in_quotes(fields[1]) + ", not int or float");
  Parameter parameter{fields[0],
                      is_integer,
                      parameter_number("the value", fields[2]),
                      parameter_number("min", fields[3]),
                      parameter_number("max", fields[4]),
                      parameter_number("c_end", fields[5]),
                      parameter_number("r_end", fields[6])};
  check_range(parameter);
  return parameter;
}

bool is_column_heading(const std::vector<std::string>& fields) {
  return fields.size() == 7 && std::none_of(fields.begin() + 1, fields.end(), [](const auto& text) {
           return text.find_first_of("0123456789") != std::string::npos;
         });
}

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

std::vector<Parameter> read_parameter_list(LineReader lines) {
  std::vector<Parameter> parameters;
  while (const std::optional<std::string_view> line = lines.next()) {
    const std::vector<std::string> fields = parameter_fields(line->substr(0, line->find('#')));
    if (fields.empty() || (parameters.empty() && is_column_heading(fields))) continue;
    try {
      for (const Parameter& earlier : parameters) {
        if (equals_ignoring_case(earlier.name, fields[0]))
          throw InputError(in_quotes(fields[0]) + " is listed twice");
      }
      if (parameters.size() == kMostParameters)
        throw InputError("a list may hold " + std::to_string(kMostParameters) + " parameters");
      parameters.push_back(parse_parameter(fields));
    } catch (const InputError& error) {
      throw InputError(lines.name() + ", line " + std::to_string(lines.line_number()) + ": " +
                       error.what());
    }
  }
  if (parameters.empty()) throw InputError(lines.name() + " holds no parameters");
  return parameters;
}

std::string format_parameter_list(std::span<const Parameter> parameters) {
  std::string text;
  for (const Parameter& parameter : parameters) {
    text.append(parameter.name).append(parameter.is_integer ? ", int" : ", float");
    for (const double number :
         {parameter.value, parameter.lowest, parameter.highest, parameter.c_end, parameter.r_end}) {
      text.append(", ").append(format_parameter_value(number));
    }
    text += '\n';
  }
  return text;
}

std::string format_parameter_value(double value) {
  char text[32];
  // Adding zero turns -0 into 0.
  const auto written =
      std::to_chars(text, std::end(text), value + 0.0, std::chars_format::general, 10);
  return {text, written.ptr};
}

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
