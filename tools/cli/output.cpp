#include "tools/cli/output.hpp"

#include <cerrno>
#include <cmath>
#include <cstdio>
#include "engine/core/platform.hpp"

namespace foxhound::cli {
namespace {

[[noreturn]] void fail_output() {
  throw OutputError(errno != 0 ? errno : EIO, std::generic_category(),
                    "cannot write to standard output");
}

}  // namespace

void print(std::string_view text) {
  if (text.empty()) return;
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_output();
}

void print_line(std::string_view text) {
  print(text);
  print("\n");
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail_output();
}

void print_at_once(std::string_view text) {
  print(text);
  flush_output();
}

void print_line_at_once(std::string_view text) { print_at_once(std::string(text) + '\n'); }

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
