#include "protocol/service/analysis/analysis_json.hpp"

#include <charconv>

#include "engine/core/utf8.hpp"

namespace foxhound {
namespace {

template <class Integer>
void append_json_number(std::string& json, Integer number) {
  char digits[24];
  json.append(digits, std::to_chars(std::begin(digits), std::end(digits), number).ptr - digits);
}

bool is_plain_json(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return byte >= ' ' && byte < 0x7F && letter != '"' && letter != '\\';
}

void append_json_character(std::string& json, char32_t character) {
  // Some readers split lines at the last three.
  const bool is_control = character < ' ' || character == 0x7F || character == 0x85 ||
                          character == 0x2028 || character == 0x2029;
  if (is_control) {
    json += "\\u";
    for (const int shift : {12, 8, 4, 0}) json += "0123456789abcdef"[character >> shift & 15];
    return;
  }
  if (character == '"' || character == '\\') json += '\\';
  append_utf8(json, character);
}

void append_line_fields(std::string& json, const SearchLine& line,
                        std::span<const std::string> pv) {
  const bool is_mate = is_decisive(line.score);
  json += is_mate ? R"("score":{"mate":)" : R"("score":{"cp":)";
  append_json_number(json, is_mate ? moves_to_end(line.score) : points(line.score));
  json += R"(},"pv":[)";
  for (const std::string& move : pv) {
    if (&move != pv.data()) json += ',';
    append_json_string(json, move);
  }
  json += R"(],"depth":)";
  append_json_number(json, plies(line.depth));
}

}  // namespace

void append_json_string(std::string& json, std::string_view text) {
  json += '"';
  while (!text.empty()) {
    size_t plain = 0;
    while (plain < text.size() && is_plain_json(text[plain])) ++plain;
    json.append(text.data(), plain);
    text.remove_prefix(plain);
    if (!text.empty()) append_json_character(json, take_character(text));
  }
  json += '"';
}

void append_result_line(std::string& json, const AnalysisItem& item,
                        const PositionAnalysis& analysis, bool lists_lines,
                        std::string_view more_members) {
  const auto moves_of = [&](const SearchLine& line) {
    return item.entry.game->format_line(line.moves, item.entry.style);
  };
  const std::vector<std::string> pv = moves_of(analysis.lines.front());
  json += R"({"position":)";
  append_json_string(json, item.position_text);
  json += R"(,"bestmove":)";
  if (pv.empty()) {
    json += "null";
  } else {
    append_json_string(json, pv.front());
  }
  json += ',';
  append_line_fields(json, analysis.lines.front(), pv);
  json += R"(,"nodes":)";
  append_json_number(json, analysis.nodes);
  if (lists_lines) {
    json += R"(,"lines":[)";
    for (const SearchLine& line : analysis.lines) {
      if (line.moves.empty()) continue;
      json += &line == analysis.lines.data() ? "{" : ",{";
      append_line_fields(json, line, moves_of(line));
      json += '}';
    }
    json += ']';
  }
  json += more_members;
  json += "}\n";
}

void append_error_line(std::string& json, const PositionEntry& entry) {
  json += R"({"line":)";
  append_json_number(json, entry.line);
  json += R"(,"error":)";
  append_json_string(json, entry.error);
  json += "}\n";
}

}  // namespace foxhound
