#include "engine/perft/suite_line.hpp"

#include <algorithm>

#include "engine/core/text.hpp"
#include "engine/perft/perft.hpp"

namespace foxhound {
namespace {

// Spreadsheets save POSITION;DEPTH;COUNT with commas or tabs.
char suite_separator(std::string_view line) {
  if (line.find(';') != std::string_view::npos) return ';';
  const std::string_view position = line.substr(0, line.find_first_of(",\t"));
  const bool has_cells = position.size() < line.size() && split_words(position).size() > 1;
  return has_cells ? line[position.size()] : ';';
}

std::string_view take_suite_field(std::string_view& text, char separator) {
  std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  field = trim(field);
  const bool is_quoted = field.size() >= 2 && field.starts_with('"') && field.ends_with('"');
  return is_quoted ? field.substr(1, field.size() - 2) : field;
}

bool is_depth_opcode(std::string_view word) {
  return word.starts_with('D') && parse_integer(word.substr(1));
}

PerftClaim parse_claim(std::string_view depth_text, std::string_view count_text) {
  const std::optional<int64_t> depth = parse_integer(depth_text);
  if (!depth || *depth < 0 || *depth > kMaxPerftDepth) {
    throw InputError("the depth " + in_quotes(depth_text) + " is not a number from 0 to " +
                     std::to_string(kMaxPerftDepth));
  }
  const std::optional<LeafCount> leaves = parse_leaves(count_text);
  if (!leaves) throw InputError("the count " + in_quotes(count_text) + " is not a 128-bit number");
  return {static_cast<int>(*depth), *leaves};
}

// Strict EPD has no semicolon before its first operation.
void split_off_first_claim(SuiteLine& parsed) {
  const std::vector<std::string_view> words = split_words(parsed.position);
  if (words.size() < 3 || !is_depth_opcode(words[words.size() - 2])) return;
  const std::string_view opcode = words[words.size() - 2];
  parsed.claims.push_back(parse_claim(opcode.substr(1), words.back()));
  parsed.position = trim(parsed.position.substr(0, opcode.data() - parsed.position.data()));
}

}  // namespace

SuiteLine parse_suite_line(std::string_view line) {
  using enum SuiteLine::Kind;
  std::string_view rest = line;
  const std::string_view keyword = take_word(rest);
  if (equals_ignoring_case(keyword, "id")) return {kName};
  if (equals_ignoring_case(keyword, "epd")) return {kPosition, trim(rest)};
  if (equals_ignoring_case(keyword, "perft")) {
    const std::string_view depth = take_word(rest);
    return {kCount, {}, {parse_claim(depth, trim(rest))}};
  }
  const char separator = suite_separator(line);
  SuiteLine parsed{kWholeCase, take_suite_field(line, separator)};
  split_off_first_claim(parsed);
  while (!line.empty()) {
    std::string_view field = take_suite_field(line, separator);
    if (parse_integer(field)) {
      parsed.claims.push_back(parse_claim(field, take_suite_field(line, separator)));
    } else if (const std::string_view opcode = take_word(field); is_depth_opcode(opcode)) {
      parsed.claims.push_back(parse_claim(opcode.substr(1), trim(field)));
    } else if (!opcode.empty() && opcode != "id") {
      throw InputError(in_quotes(opcode) + " is not a depth such as D3");
    }
  }
  return parsed;
}

}  // namespace foxhound
