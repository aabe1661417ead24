#include "tools/cli/summary.hpp"

#include <cmath>
#include <cstdio>

#include "engine/core/platform.hpp"
#include "tools/cli/output.hpp"

namespace foxhound::cli {

Summary& Summary::count(std::string_view name, LeafCount value) {
  fields_.emplace_back(name, leaves_text(value));
  return *this;
}

Summary& Summary::counts(std::string_view name, std::span<const uint64_t> values) {
  std::string list;
  for (const uint64_t value : values) list += (list.empty() ? "" : ", ") + std::to_string(value);
  fields_.emplace_back(name, "[" + list + "]");
  return *this;
}

Summary& Summary::real(std::string_view name, double value, int decimals) {
  fields_.emplace_back(name,
                       as_json_ && !std::isfinite(value) ? "null" : with_decimals(value, decimals));
  return *this;
}

Summary& Summary::word(std::string_view name, std::string_view value) {
  fields_.emplace_back(name, as_json_ ? Json(value).text() : std::string(value));
  return *this;
}

Summary& Summary::json(std::string_view name, const Json& value) {
  fields_.emplace_back(name, value.text());
  return *this;
}

Summary& Summary::object(std::string_view name, const Summary& members) {
  fields_.emplace_back(name, members.text());
  return *this;
}

void Summary::print() const { print_line(text()); }

std::string Summary::text() const {
  std::string text;
  for (const auto& [name, value] : fields_) {
    if (!text.empty()) text += as_json_ ? ", " : "\n";
    text.append(as_json_ ? Json(name).text() : name).append(": ").append(value);
  }
  return as_json_ ? "{" + text + "}" : text;
}

ProgressLine::ProgressLine() : is_visible_(standard_error_is_terminal()) {}

void ProgressLine::show(const std::string& text) const {
  if (!is_visible_) return;
  // The cursor goes back to the start, so that a warning overwrites the text. Long lines are cut
  // off, as wrapping would spoil the count.
  std::string shown = "\033[J\033[?7l" + text + "\033[?7h\r";
  for (const char letter : text) shown += letter == '\n' ? "\033[A" : "";
  static_cast<void>(std::fputs(shown.c_str(), stderr));
}

}  // namespace foxhound::cli
