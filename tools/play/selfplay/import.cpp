#include "tools/play/selfplay/import.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "book/io/output_file.hpp"
#include "book/io/plain_text.hpp"
#include "book/positions/position_reader.hpp"
#include "engine/core/text.hpp"
#include "engine/games/chess/notation.hpp"
#include "tools/play/selfplay/training_record.hpp"

namespace foxhound {
namespace {

// Casts doubt on how the file's other rows were read.
struct UnclearLabels : InputError {
  using InputError::InputError;
};

std::optional<double> number_in(std::string text) {
  std::ranges::replace(text, ',', '.');
  const std::optional<double> value = parse_real(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

Score score_in(const std::string& text) {
  if (const size_t sign = text.find_first_of("#Mm"); sign <= 1 && number_in(text.substr(sign + 1)))
    return win_in(0);
  const std::optional<double> value = number_in(text);
  if (!value) throw InputError(in_quotes(text) + " is not a score");
  // Pawns and grouped thousands both have further digits after a point or a comma.
  const size_t point = text.find_first_of(".,");
  if (point != text.npos && text.substr(point + 1) != "0")
    throw UnclearLabels(in_quotes(text) + " is not whole centipawns in plain digits");
  return Score(static_cast<int>(std::clamp<double>(*value, -points(win_in(0)), points(win_in(0)))));
}

GameResult result_in(const std::string& text) {
  const std::optional<double> value = number_in(text);
  if (text == "1-0" || value == 1) return GameResult::kFirstWins;
  if (text == "0-1" || value == 0) return GameResult::kSecondWins;
  if (text == "1/2-1/2" || text == "1/2" || value == 0.5) return GameResult::kDraw;
  if (!value) throw InputError(in_quotes(text) + " is not a result");
  throw UnclearLabels("the result is " + in_quotes(text) + "; give results as 1, 0.5 and 0");
}

// Without a header, the rows are `FEN | score | result`. Nothing for a title.
std::optional<PositionTable> table_starting(std::string_view line, LineReader& lines) {
  if (std::ranges::count(line, '/') < 7) {
    const std::optional<PositionTable> table = PositionTable::of_header(line);
    if (!table || table->score_column || table->result_column) return table;
    throw UnclearLabels("the header needs a column 'fen', and one 'score' or 'result'");
  }
  lines.put_back();
  const size_t separator = line.find_first_of(PositionTable::kSeparators);
  if (separator == line.npos) throw UnclearLabels("it is not `FEN | score | result`");
  return PositionTable{.separator = line[separator], .score_column = 1, .result_column = 2};
}

std::optional<TrainingRecord> record_of(const std::vector<std::string>& cells,
                                        const PositionTable& table, bool labels_are_for_mover) {
  const auto cell = [&](std::optional<size_t> column) {
    return column && *column < cells.size() ? std::string(trim(without_typography(cells[*column])))
                                            : std::string();
  };
  Warnings ignored;
  const auto position =
      Notation<chess::Position>::parse_position(cell(table.position_column), ignored);
  const std::string score_text = cell(table.score_column);
  const std::string result_text = cell(table.result_column);
  if (score_text.empty() && result_text.empty()) throw InputError("it has no score or result");
  const Score score = score_text.empty() ? Score::kDraw : score_in(score_text);
  const GameResult result = result_text.empty() ? GameResult::kDraw : result_in(result_text);
  if (is_proven(score) || position.in_check() || position.men() > TrainingRecord::kMostMen)
    return std::nullopt;

  const bool is_black = position.side() == chess::kBlack;
  auto record =
      TrainingRecord::of(position, is_black && !labels_are_for_mover ? -score : score, result);
  // A result such as 1-0 names its side.
  if (labels_are_for_mover && number_in(result_text))
    record.half_points = static_cast<uint8_t>(result);
  if (score_text.empty()) record.score = TrainingRecord::kNoScore;
  if (result_text.empty()) record.half_points = TrainingRecord::kNoResult;
  return record;
}

class Importer {
 public:
  Importer(const std::string& output, bool labels_are_for_mover, const Warn& warn)
      : file_(output, {"a binary export", is_training_file}),
        labels_are_for_mover_(labels_are_for_mover),
        warn_(warn) {}

  void read(LineReader lines) {
    const auto placed = [&](const InputError& error) {
      return lines.name() + ", line " + std::to_string(lines.line_number()) + ": " + error.what();
    };
    std::optional<PositionTable> table;
    while (const std::optional<std::string_view> line = lines.next()) {
      if (is_remark(trim(*line))) continue;
      try {
        if (table) {
          read_row(*line, *table, lines);
        } else {
          table = table_starting(*line, lines);
        }
      } catch (const UnclearLabels& error) {
        throw InputError(placed(error));
      } catch (const InputError& error) {
        if (!table) throw InputError(placed(error));
        ++summary_.bad_records;
        warn_(placed(error));
      }
      if (pending_.size() >= kBytesAtOnce) file_.write(std::exchange(pending_, {}));
    }
  }

  ImportSummary finish() {
    if (summary_.written == 0)
      throw InputError(
          "the input has no position to train on; it needs a column 'fen', or lines of `FEN | "
          "score | result`");
    file_.write(pending_);
    file_.rewind();
    file_.write(encode_training_header(summary_.written));
    file_.commit();
    return summary_;
  }

 private:
  static constexpr size_t kBytesAtOnce = 1 << 20;

  void read_row(std::string_view line, const PositionTable& table, LineReader& lines) {
    const auto cells = split_row(line, table.separator, &lines);
    if (!cells) throw InputError("a quote is not closed");
    if (std::ranges::all_of(*cells, &std::string::empty)) return;
    const std::optional<TrainingRecord> record = record_of(*cells, table, labels_are_for_mover_);
    ++summary_.positions;
    if (!record) return;
    ++summary_.written;
    pending_.append(reinterpret_cast<const char*>(&*record), sizeof *record);
  }

  WholeFile file_;
  bool labels_are_for_mover_;
  const Warn& warn_;
  std::string pending_ = encode_training_header(0);
  ImportSummary summary_;
};

}  // namespace

ImportSummary import_positions(std::span<const std::string> paths, bool labels_are_for_mover,
                               const std::string& output, const Warn& warn) {
  check_outputs({paths.begin(), paths.end()}, {output});
  Importer importer(output, labels_are_for_mover, warn);
  for (const std::string& path : paths) importer.read(LineReader(path));
  return importer.finish();
}

}  // namespace foxhound
