// Positions in a table, as spreadsheets and data sets save it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "book/io/line_reader.hpp"

namespace foxhound {

// A row's cells, trimmed and without their quotes. With `more`, a quoted cell may go on over
// further lines. Nothing if it is not closed within kLongestRowMib.
inline constexpr size_t kLongestRowMib = 1;
std::optional<std::vector<std::string>> split_row(std::string_view row, char separator,
                                                  LineReader* more = nullptr);

// What a header says of the rows under it.
struct PositionTable {
  static constexpr std::string_view kSeparators = "\t;,|";

  char separator = ',';
  size_t columns = 0;
  size_t position_column = 0;
  std::optional<size_t> id_column{};
  std::optional<size_t> score_column{};
  std::optional<size_t> result_column{};

  // Nothing unless the line names a column of positions. Throws InputError if it is unclear which.
  static std::optional<PositionTable> of_header(std::string_view line);
};

}  // namespace foxhound
