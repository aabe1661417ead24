#include "protocol/server/http.hpp"

#include <algorithm>
#include <charconv>

#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"
#include "protocol/service/analysis/analysis_json.hpp"

namespace foxhound::server {
namespace {

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      decoded += text[i] == '+' ? ' ' : text[i];
      continue;
    }
    const std::string_view digits = text.substr(i + 1, 2);
    unsigned char byte = 0;
    const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16);
    if (read.ptr - digits.data() != 2) throw InputError("the query has a % without two hex digits");
    decoded += static_cast<char>(byte);
    i += 2;
  }
  return decoded;
}

// Removes the text up to the next `separator`, and that too.
std::string_view take_until(char separator, std::string_view& text) {
  const std::string_view first = text.substr(0, text.find(separator));
  text.remove_prefix(lesser(first.size() + 1, text.size()));
  return first;
}

}  // namespace

void HttpRequest::set_target(std::string_view target) {
  path = take_until('?', target);
  while (!target.empty()) {
    std::string_view pair = take_until('&', target);
    if (pair.empty()) continue;
    const std::string name = percent_decoded(take_until('=', pair));
    if (!query.emplace(name, percent_decoded(pair)).second)
      throw InputError("the parameter " + in_quotes(name) + " is given more than once");
  }
}

void HttpRequest::allow_only(std::initializer_list<std::string_view> parameters) const {
  for (const auto& [name, value] : query) {
    if (name == "token" || std::ranges::count(parameters, name) > 0) continue;
    std::string names;
    for (const std::string_view known : parameters)
      names.append(names.empty() ? "" : ", ") += known;
    throw InputError("the parameter " + in_quotes(name) + " is not one of " + names);
  }
}

std::optional<std::string> HttpRequest::text(std::string_view parameter) const {
  const auto found = query.find(parameter);
  return found == query.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int64_t> HttpRequest::integer(std::string_view parameter, int64_t lowest,
                                            int64_t highest) const {
  const std::optional<std::string> given = text(parameter);
  if (!given) return std::nullopt;
  const std::optional<int64_t> value = parse_integer(*given);
  if (value && *value >= lowest && *value <= highest) return value;
  throw InputError(std::string(parameter) + " is " + in_quotes(*given) +
                   ", not a whole number from " + std::to_string(lowest) + " to " +
                   std::to_string(highest));
}

std::string error_line(std::string_view message) {
  std::string json = R"({"error":)";
  append_json_string(json, message);
  return json + "}\n";
}

HttpResponse error_response(int status, std::string_view message) {
  return {status, "application/json", error_line(message)};
}

}  // namespace foxhound::server
