#include "book/io/state_file.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>

#include "book/io/bytes.hpp"
#include "book/io/line_reader.hpp"
#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"

namespace foxhound {
namespace {

using CountsByName = std::map<std::string, std::vector<uint64_t>>;

std::string counts_line(std::string name, std::span<const uint64_t> counts) {
  for (const uint64_t count : counts) name.append(" ").append(std::to_string(count));
  return name + "\n";
}

std::string checksum_line(std::string_view text) {
  return "checksum " + std::to_string(checksum(text));
}

// The lines after the first, which is `text`.
CountsByName read_counts(LineReader& lines, std::string text) {
  CountsByName found;
  while (std::optional<std::string_view> line = lines.next()) {
    if (line->starts_with("checksum ")) {
      if (*line == checksum_line(text)) return found;
      break;
    }
    text.append(*line).append("\n");
    std::vector<uint64_t>& counts = found[std::string(take_word(*line))];
    for (const std::string_view word : split_words(*line)) {
      std::from_chars(word.data(), word.data() + word.size(), counts.emplace_back());
    }
  }
  throw InputError(lines.name() + " is damaged");
}

}  // namespace

StateFile::StateFile(std::string path, Kind kind, const RunIdentity& identity)
    : path_(std::move(path)), kind_(std::move(kind)) {
  std::error_code error;
  if (path_ == "-" ||
      (std::filesystem::exists(path_, error) && !std::filesystem::is_regular_file(path_, error))) {
    throw InputError("the state " + in_quotes(path_) + " is not a regular file");
  }
  if (stored_bytes(path_) > 0 && !open_file(path_)->starts_with(kind_.format + " ")) {
    throw InputError(in_quotes(path_) + " is not " + kind_.run + "'s state");
  }
  file_ = std::make_shared<WholeFile>(path_, FileKind{"a state", [](std::string_view start) {
                                                        return start.starts_with("foxhound-");
                                                      }});
  for (const auto& [name, value] : identity) settings_.emplace_back(name, checksum(value));
}

StateFile::Stored StateFile::read(const std::vector<Row>& rows) const {
  if (stored_bytes(path_) == 0) return {};
  LineReader lines(path_);
  const std::string header(lines.next().value_or(""));
  std::string_view number = header;
  take_word(number);
  const int64_t version = parse_integer(trim(number)).value_or(0);
  if (version < 1 || version > kind_.version) {
    throw InputError(lines.name() + " has format version " + in_quotes(trim(number)) +
                     ", and this release reads up to version " + std::to_string(kind_.version));
  }
  const bool is_current = version == kind_.version;
  Stored stored{static_cast<int>(version), {}};
  CountsByName found = read_counts(lines, header + "\n");
  for (const auto& [name, sum] : settings_) {
    const auto line = found.extract(name);
    if (line ? line.mapped() != std::vector{sum} : is_current) stored.changed.push_back(name);
  }
  bool is_whole = true;
  for (const Row& row : rows) {
    const auto line = found.extract(row.name);
    if (line && line.mapped().size() == row.counts.size()) {
      std::ranges::copy(line.mapped(), row.counts.begin());
    } else if (line || is_current) {
      is_whole = false;
    }
  }
  if (is_current) {
    for (const auto& line : found) stored.changed.push_back(line.first);
  }
  if (!is_whole && stored.changed.empty()) throw InputError(lines.name() + " is damaged");
  return stored;
}

bool StateFile::load(const std::vector<Row>& rows) const {
  const Stored stored = read(rows);
  if (!stored.changed.empty()) {
    throw InputError(in_quotes(path_) + " belongs to " + kind_.run +
                     " with other settings: " + stored.changed.front());
  }
  return stored.version != 0;
}

void StateFile::save(const std::vector<Row>& rows) const {
  std::string text = kind_.format + " " + std::to_string(kind_.version) + "\n";
  for (const auto& [name, sum] : settings_) text += counts_line(name, {&sum, 1});
  for (const Row& row : rows) text += counts_line(row.name, row.counts);
  file_->write(text + checksum_line(text) + "\n");
  file_->commit(false);  // Saves are frequent, and may come while a clock runs.
}

}  // namespace foxhound
