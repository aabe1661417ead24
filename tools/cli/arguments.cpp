#include "tools/cli/arguments.hpp"

#include <algorithm>
#include <cxxopts.hpp>
#include <sstream>

#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"

namespace foxhound::cli {
namespace {

constexpr size_t kHelpWidth = 100;

cxxopts::Options parser_for(const Command& command) {
  cxxopts::Options parser("foxhound " + std::string(command.name), std::string(command.summary));
  parser.set_width(kHelpWidth);
  parser.custom_help(std::string(trim(std::string(command.operands) + " [FLAGS]")));
  for (const Flag& flag : command.flags) {
    const std::string name(flag.name);
    const std::string help(flag.help);
    if (flag.placeholder.empty()) {
      parser.add_options()(name, help);
    } else {
      parser.add_options()(name, help, cxxopts::value<std::string>(),
                           std::string(flag.placeholder));
    }
  }
  parser.add_options()("h,help", "Show this help");
  return parser;
}

void check_operands(const Command& command, const std::vector<std::string>& given) {
  const std::vector<std::string_view> expected = split_words(command.operands);
  if (given.size() > expected.size() && !command.operands.ends_with("...")) {
    throw InputError("unexpected argument " + in_quotes(given[expected.size()]));
  }
  const std::string_view required = command.operands.substr(0, command.operands.find('['));
  if (given.size() < split_words(required).size()) {
    throw InputError(std::string(expected[given.size()]) + " is missing");
  }
}

}  // namespace

Arguments::Arguments(const Command& command, std::span<const char* const> words) {
  try {
    cxxopts::Options parser = parser_for(command);
    const cxxopts::ParseResult result = parser.parse(static_cast<int>(words.size()), words.data());
    for (const cxxopts::KeyValue& pair : result.arguments()) {
      values_[pair.key()].push_back(pair.value());
    }
    operands_ = result.unmatched();
  } catch (const cxxopts::exceptions::exception& error) {
    throw InputError(error.what());
  }
  if (has("help")) return;
  for (const Flag& flag : command.flags) {
    const std::vector<std::string> given = texts(flag.name);
    if (given.size() > 1 && !flag.repeats) {
      throw InputError("--" + std::string(flag.name) + " is given more than once");
    }
    if (flag.placeholder.empty() && !given.empty() && given.front() != "true") {
      throw InputError("--" + std::string(flag.name) + " takes no value");
    }
  }
  check_operands(command, operands_);
}

std::vector<std::string> Arguments::texts(std::string_view flag) const {
  const auto found = values_.find(flag);
  return found == values_.end() ? std::vector<std::string>{} : found->second;
}

std::optional<std::string> Arguments::text(std::string_view flag) const {
  if (!has(flag)) return std::nullopt;
  return texts(flag).back();
}

std::optional<int64_t> Arguments::integer(std::string_view flag, int64_t lowest,
                                          int64_t highest) const {
  const std::optional<std::string> given = text(flag);
  if (!given) return std::nullopt;
  return parse_within("--" + std::string(flag), *given, lowest, highest);
}

std::optional<double> Arguments::real(std::string_view flag, double lowest, double highest) const {
  const std::optional<std::string> given = text(flag);
  if (!given) return std::nullopt;
  const std::optional<double> value = parse_real(*given);
  if (value >= lowest && value <= highest) return value;
  std::ostringstream fault;
  fault << "--" << flag << " is " << in_quotes(*given) << ", not a number from " << lowest << " to "
        << highest;
  throw InputError(fault.str());
}

std::optional<size_t> Arguments::choice(std::string_view flag,
                                        const std::vector<std::string_view>& choices) const {
  const std::optional<std::string> given = text(flag);
  if (!given) return std::nullopt;
  return parse_choice("--" + std::string(flag), *given, choices);
}

std::string help_text(const Command& command) { return parser_for(command).help(); }

}  // namespace foxhound::cli
