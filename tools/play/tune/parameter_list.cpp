#include "tools/play/tune/parameter_list.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"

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

}  // namespace foxhound
