// The named options of a session.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/service/session/session.hpp"

namespace foxhound {

struct OptionValue {
  std::string text;
  int64_t number = 0;  // A spin's value, a check's 0 or 1, or the index of a combo's choice.
};

struct Option {
  enum class Type { kCheck, kSpin, kCombo, kButton, kString };
  using Apply = std::function<void(const OptionValue& value)>;

  static Option check(std::string_view name, Apply apply, bool initial = false);
  static Option spin(std::string_view name, int64_t initial, int64_t lowest, int64_t highest,
                     Apply apply);
  // The first choice is the default.
  static Option combo(std::string_view name, std::vector<std::string_view> choices, Apply apply);
  static Option button(std::string_view name, Apply apply);
  static Option string(std::string_view name, std::string_view initial, Apply apply);

  // The line that advertises it.
  std::string describe() const;
  // Throws InputError, and then the old value stays.
  void set(std::string_view text) const;

  std::string_view name;
  Type type;
  Apply apply;
  std::string initial{};
  int64_t lowest = 0;
  int64_t highest = 0;
  std::vector<std::string_view> choices{};
};

// They refer to the argument. A setup's options name no file, and take no memory or device.
std::vector<Option> setup_options(GameSetup& setup);
std::vector<Option> session_options(Session& session);

// Both ignore the case of names, and throw InputError.
const Option& find_option(std::span<const Option> options, std::string_view name);
void set_options(Session& session, std::span<const std::pair<std::string, std::string>> values);

}  // namespace foxhound
