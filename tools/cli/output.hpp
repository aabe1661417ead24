// Standard output, where a failed write is an error, and what long runs tell their user.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>
#include "engine/perft/leaf_count.hpp"
#include "protocol/service/reporting/json.hpp"
#include "protocol/service/reporting/log.hpp"

namespace foxhound::cli {

class OutputError : public std::system_error {
 public:
  using std::system_error::system_error;
};

// Buffered. Each throws OutputError.
void print(std::string_view text);
void print_line(std::string_view text);
void flush_output();
void print_at_once(std::string_view text);
void print_line_at_once(std::string_view text);

// Named figures, printed as `name: value` lines or as one JSON object. It joins the members
// itself, as a perft's 128-bit counts are beyond the JSON library's numbers.
class Summary {
 public:
  explicit Summary(bool as_json) : as_json_(as_json) {}

  Summary& count(std::string_view name, LeafCount value);
  Summary& counts(std::string_view name, std::span<const uint64_t> values);
  Summary& real(std::string_view name, double value, int decimals);
  Summary& word(std::string_view name, std::string_view value);
  // These two are for JSON alone.
  Summary& json(std::string_view name, const Json& value);
  Summary& object(std::string_view name, const Summary& members);

  void print() const;

 private:
  std::string text() const;

  bool as_json_;
  std::vector<std::pair<std::string, std::string>> fields_;
};

// A line, or a few, on standard error, rewritten in place, if that is a terminal.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { show(""); }

  void show(const std::string& text) const;

 private:
  bool is_visible_;
};

}  // namespace foxhound::cli
