#include "protocol/service/session/options.hpp"

#include "engine/core/text.hpp"

namespace foxhound {
namespace {

OptionValue parse_option_value(const Option& option, std::string_view text) {
  if (option.type == Option::Type::kString) return {text == "<empty>" ? "" : std::string(text)};
  if (option.type == Option::Type::kButton) return {};
  if (option.type == Option::Type::kSpin)
    return {std::string(text), parse_within("the new one", text, option.lowest, option.highest)};
  return {std::string(text),
          static_cast<int64_t>(parse_choice("the new one", text, option.choices))};
}

}  // namespace

Option Option::check(std::string_view name, Apply apply, bool initial) {
  return {name, Type::kCheck,     std::move(apply), initial ? "true" : "false", 0,
          0,    {"false", "true"}};
}

Option Option::spin(std::string_view name, int64_t initial, int64_t lowest, int64_t highest,
                    Apply apply) {
  return {name, Type::kSpin, std::move(apply), std::to_string(initial), lowest, highest};
}

Option Option::combo(std::string_view name, std::vector<std::string_view> choices, Apply apply) {
  const std::string initial(choices.front());
  return {name, Type::kCombo, std::move(apply), initial, 0, 0, std::move(choices)};
}

Option Option::button(std::string_view name, Apply apply) {
  return {name, Type::kButton, std::move(apply)};
}

Option Option::string(std::string_view name, std::string_view initial, Apply apply) {
  return {name, Type::kString, std::move(apply),
          initial.empty() ? "<empty>" : std::string(initial)};
}

std::string Option::describe() const {
  constexpr const char* kTypeNames[] = {"check", "spin", "combo", "button", "string"};
  std::string line =
      "option name " + std::string(name) + " type " + kTypeNames[static_cast<int>(type)];
  if (type != Type::kButton) line += " default " + initial;
  if (type == Type::kSpin) {
    line += " min " + std::to_string(lowest) + " max " + std::to_string(highest);
  }
  if (type == Type::kCombo) {
    for (const std::string_view choice : choices) line.append(" var ").append(choice);
  }
  return line;
}

const Option& find_option(std::span<const Option> options, std::string_view name) {
  for (const Option& option : options) {
    if (equals_ignoring_case(option.name, name)) return option;
  }
  throw InputError("there is no option " + in_quotes(name));
}

void Option::set(std::string_view text) const {
  try {
    apply(parse_option_value(*this, text));
  } catch (const InputError& error) {
    throw InputError(std::string(name) + " keeps its old value: " + error.what());
  }
}

}  // namespace foxhound
