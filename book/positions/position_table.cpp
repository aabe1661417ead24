#include "book/positions/position_table.hpp"

#include <algorithm>
#include <cctype>

#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"

namespace foxhound {
namespace {

// `PuzzleId`, `puzzle_id` and `Puzzle ID` all give "puzzle id".
std::string column_words(std::string_view name) {
  std::string words;
  unsigned char last = 0;
  for (const unsigned char letter : name) {
    if (std::islower(last) != 0 && std::isupper(letter) != 0) words += ' ';
    words += letter == '_' || letter == '-' ? ' ' : to_lower(static_cast<char>(letter));
    last = letter;
  }
  return words;
}

// The column of just that name, or else those that have it as one of a few words.
std::vector<size_t> columns_named(const std::vector<std::string>& header, std::string_view name) {
  constexpr size_t kMostWords = 3;
  std::vector<size_t> found;
  for (size_t column = 0; column < header.size(); ++column) {
    const std::string text = column_words(header[column]);
    if (text == name) return {column};
    const std::vector<std::string_view> words = split_words(text);
    if (words.size() <= kMostWords && std::ranges::count(words, name) > 0) found.push_back(column);
  }
  return found;
}

// By the first of the names that only one column has.
std::optional<size_t> sole_column(const std::vector<std::string>& header,
                                  std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (const std::vector<size_t> found = columns_named(header, name); found.size() == 1)
      return found[0];
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::vector<std::string>> split_row(std::string_view row, char separator,
                                                  LineReader* more) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (size_t bytes = 0; bytes <= kLongestRowMib << 20; cells.back() += '\n') {
    for (size_t at = 0; at < row.size(); ++at) {
      if (is_quoted && row.substr(at).starts_with("\"\"")) {
        cells.back() += row[at++];
      } else if (row[at] == '"' && (is_quoted || trim(cells.back()).empty())) {
        is_quoted = !is_quoted;
      } else if (row[at] == separator && !is_quoted) {
        cells.emplace_back();
      } else {
        cells.back() += row[at];
      }
    }
    if (!is_quoted) {
      for (std::string& cell : cells) cell = std::string(trim(cell));
      return cells;
    }
    bytes += row.size() + 1;
    const std::optional<std::string_view> next = more != nullptr ? more->next() : std::nullopt;
    if (!next) break;
    row = *next;
  }
  return std::nullopt;
}

std::optional<PositionTable> PositionTable::of_header(std::string_view line) {
  PositionTable table;
  std::vector<std::string> header;
  for (const char separator : kSeparators) {
    std::vector<std::string> cells = split_row(line, separator).value_or(header);
    if (cells.size() <= header.size()) continue;
    header = std::move(cells);
    table = {separator, header.size()};
  }
  // A title may well mention positions, but it fills one cell.
  const bool is_alone = std::ranges::count(header, "") + 1 >= std::ssize(header);
  for (const std::string_view name : {"fen", "epd", "position"}) {
    const std::vector<size_t> found = columns_named(header, name);
    if (found.empty() || (is_alone && column_words(header[found[0]]) != name)) continue;
    if (found.size() > 1) {
      throw InputError("both " + in_quotes(header[found[0]]) + " and " +
                       in_quotes(header[found[1]]) + " may hold the positions; name one column " +
                       in_quotes(name));
    }
    table.position_column = found[0];
    if (const auto ids = columns_named(header, "id"); !ids.empty()) table.id_column = ids[0];
    table.score_column = sole_column(header, {"score", "cp", "eval", "evaluation"});
    table.result_column = sole_column(header, {"result", "wdl", "outcome"});
    return table;
  }
  return std::nullopt;
}

}  // namespace foxhound
