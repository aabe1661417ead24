#include "book/io/state_file.hpp"

#include <charconv>
#include <filesystem>

#include "book/io/bytes.hpp"
#include "book/io/line_reader.hpp"
#include "book/io/output_file.hpp"
#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"

namespace foxhound {
namespace {

std::string counts_line(std::string name, std::span<const uint64_t> counts) {
  for (const uint64_t count : counts) name.append(" ").append(std::to_string(count));
  return name + "\n";
}

void read_counts(std::string_view line, std::span<uint64_t> counts) {
  take_word(line);
  // A word that is unreadable shows when the counts are written again.
  for (uint64_t& count : counts) {
    const std::string_view word = take_word(line);
    std::from_chars(word.data(), word.data() + word.size(), count);
  }
}

}  // namespace

StateFile::StateFile(std::string path, Kind kind, const RunIdentity& identity)
    : path_(std::move(path)), kind_(std::move(kind)) {
  std::error_code error;
  if (path_ == "-" ||
      (std::filesystem::exists(path_, error) && !std::filesystem::is_regular_file(path_, error))) {
    throw InputError("the state " + in_quotes(path_) + " is not a regular file");
  }
  for (const auto& [name, value] : identity) {
    setting_lines_.push_back(name + " " + std::to_string(checksum(value)));
  }
}

bool StateFile::load(const std::vector<Row>& rows) const {
  if (stored_bytes(path_) == 0) return false;
  LineReader lines(path_);
  std::string text;
  const auto next_line = [&] {
    const std::string_view line = lines.next().value_or("");
    text.append(line).append("\n");
    return line;
  };
  std::string_view header = next_line();
  if (take_word(header) != kind_.format)
    throw InputError(lines.name() + " is not " + kind_.run + "'s state");
  if (trim(header) != kind_.version) {
    throw InputError(lines.name() + " has format version " + in_quotes(trim(header)) +
                     ", and this release reads version " + kind_.version);
  }
  for (const std::string& setting : setting_lines_) {
    const std::string name = setting.substr(0, setting.find(' '));
    const std::string_view line = next_line();
    if (line != setting && line.starts_with(name + " ")) {
      throw InputError(lines.name() + " belongs to " + kind_.run + " with other settings: " + name);
    }
  }
  for (const Row& row : rows) read_counts(next_line(), row.counts);
  next_line();
  if (text != encode(rows)) throw InputError(lines.name() + " is damaged");
  return true;
}

void StateFile::save(const std::vector<Row>& rows) const {
  const std::string partial = path_ + ".part";
  OutputFile(partial, OutputFile::Mode::kReplace).write(encode(rows));
  std::error_code error;
  std::filesystem::rename(partial, path_, error);
  if (error) throw InputError("cannot replace " + in_quotes(path_) + ": " + error.message());
}

std::string StateFile::encode(const std::vector<Row>& rows) const {
  std::string text = kind_.format + " " + kind_.version + "\n";
  for (const std::string& setting : setting_lines_) text.append(setting).append("\n");
  for (const Row& row : rows) text += counts_line(row.name, row.counts);
  return text + "checksum " + std::to_string(checksum(text)) + "\n";
}

}  // namespace foxhound
