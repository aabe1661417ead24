#include "book/positions/position_reader.hpp"

#include <algorithm>

#include "book/io/plain_text.hpp"
#include "book/pgn/pgn_script.hpp"
#include "book/positions/sgf_walk.hpp"
#include "book/positions/suite_answers.hpp"
#include "engine/core/text.hpp"

namespace foxhound {
namespace {

// PGN may lack tags. A numbered list of positions has more slashes than a result.
bool starts_movetext(std::string_view line) {
  if (line.starts_with('{') || line.starts_with('[')) return true;
  return line.starts_with("1.") && std::ranges::count(line.substr(0, line.find('{')), '/') < 7;
}

// Takes what UCI's `position` does, with or without its leading words.
GameRecord parse_position_line(const Rules& rules, std::string_view text, PositionEntry& entry) {
  for (const std::string_view keyword : {"position ", "fen "}) {
    if (text.starts_with(keyword)) text = trim(text.substr(keyword.size()));
  }
  std::string_view moves;
  if (const size_t at = text.find("moves"); at != text.npos && at < text.find_first_of(";\"")) {
    moves = text.substr(at, text.find(';') - at);
    if (take_word(moves) != "moves") moves = {};
    text = trim(text.substr(0, at));
  }
  GameRecord game(rules,
                  text == "startpos" ? rules.start() : rules.parse_position(text, entry.warnings));
  entry.style.chess960 = rules.needs_chess960_style(game.state());
  for (const std::string_view move : split_words(moves)) {
    game.play(rules.parse_move(game.state(), move));
  }
  return game;
}

std::string plain_line(std::string_view line) {
  return std::string(is_ascii(line) ? trim(line) : trim(without_typography(line)));
}

// A row of empty cells, or the line by which a spreadsheet names its separator.
bool is_table_filler(std::string_view text) {
  return text.find_first_not_of(",;|\t\" ") == std::string_view::npos || text.starts_with("sep=");
}

PositionEntry read_position_text(const Rules& rules, std::string_view text, int64_t line) {
  PositionEntry entry;
  entry.line = line;
  try {
    entry.game = parse_position_line(rules, text, entry);
  } catch (const InputError& error) {
    entry.error = error.what();
  }
  return entry;
}

// A row with no header above it has its position in the first cell, or in the one that holds a FEN.
PositionEntry read_position_line(const Rules& rules, std::string_view text, int64_t line) {
  PositionEntry whole = read_position_text(rules, text, line);
  // Cutting a list of moves short would give the wrong position.
  if (whole.game || (text.find("moves") != std::string_view::npos && !text.starts_with('"')))
    return whole;
  for (const char separator : PositionTable::kSeparators) {
    const std::vector<std::string> cells =
        split_row(text, separator).value_or(std::vector{std::string()});
    const auto is_fen = [](const std::string& cell) { return std::ranges::count(cell, '/') >= 7; };
    const auto fens = std::ranges::count_if(cells, is_fen);
    const std::string& cell = fens == 1 ? *std::ranges::find_if(cells, is_fen) : cells.front();
    if (cell.empty() || cell == text) continue;
    if (PositionEntry entry = read_position_text(rules, cell, line); entry.game) return entry;
  }
  return whole;
}

}  // namespace

bool is_remark(std::string_view line) {
  return line.empty() || line[0] == '#' || line[0] == '%' || line[0] == ';' ||
         line.starts_with("//") || line.starts_with("```");
}

class PositionReader::PgnWalk {
 public:
  PgnWalk(LineReader& lines, const Rules& rules, PgnPositions wanted)
      : games_(lines, wanted == PgnPositions::kAllThenScript ? PgnDetail::kEverything
                                                             : PgnDetail::kMainLine),
        record_(rules),
        wanted_(wanted) {}

  std::optional<PositionEntry> next() {
    if (wanted_ == PgnPositions::kAllThenScript) return next_for_script();
    while (ply_ == current_.game.moves.size() && current_.error.empty()) {
      if (!start_game()) return std::nullopt;
      if (wanted_ != PgnPositions::kFinal) continue;
      while (ply_ < current_.game.moves.size()) record_.play(current_.game.moves[ply_++]);
      if (current_.error.empty()) return entry_of(record_, "");
    }
    if (ply_ == current_.game.moves.size()) {
      return entry_of(std::nullopt, std::exchange(current_.error, {}));
    }
    PositionEntry entry = entry_of(record_, "");
    entry.played = current_.game.moves[ply_++];
    entry.ply = static_cast<int64_t>(ply_);
    record_.play(entry.played);
    return entry;
  }

 private:
  std::optional<PositionEntry> next_for_script() {
    if (!script_) {
      if (!start_game()) return std::nullopt;
      Warnings more;
      script_ = std::make_shared<const PgnScript>(script_of(current_, more));
      current_.warnings.insert(current_.warnings.end(), more.begin(), more.end());
    }
    const std::vector<Move>& moves = current_.game.moves;
    if (moves.empty() || ply_ > moves.size()) {
      PositionEntry entry = entry_of(std::nullopt, current_.error);
      entry.script = std::move(script_);
      return entry;
    }
    if (ply_ > 0) record_.play(moves[ply_ - 1]);
    ++ply_;
    return entry_of(record_, "");
  }

  bool start_game() {
    std::optional<PgnEntry> game = games_.next();
    if (!game) return false;
    current_ = std::move(*game);
    record_ = GameRecord(record_.rules(), PackedState::of(current_.game.start));
    ply_ = 0;
    game_number_ += current_.holds_no_game() ? 0 : 1;
    return true;
  }

  PositionEntry entry_of(std::optional<GameRecord> game, std::string error) {
    PositionEntry entry{std::move(game), MoveStyle{current_.game.chess960}, std::move(error),
                        std::exchange(current_.warnings, {}), current_.line};
    entry.game_number = game_number_;
    return entry;
  }

  PgnReader games_;
  PgnEntry current_;
  std::shared_ptr<const PgnScript> script_;  // Until it has been given out.
  GameRecord record_;
  size_t ply_ = 0;
  int64_t game_number_ = 0;
  PgnPositions wanted_;
};

PositionReader::PositionReader(LineReader lines, const Rules& rules, PgnPositions wanted)
    : lines_(std::move(lines)), rules_(rules), wanted_(wanted) {}

PositionReader::~PositionReader() = default;

std::optional<PositionEntry> PositionReader::next() {
  while (!pgn_ && !sgf_) {
    const std::optional<std::string_view> line = lines_.next();
    if (!line) return std::nullopt;
    std::optional<PositionEntry> entry = table_ ? read_row(*line, *table_) : read_line(*line);
    if (!entry) continue;
    has_position_lines_ |= entry->game.has_value();
    if (wanted_ == PgnPositions::kAllThenScript && has_position_lines_) {
      throw InputError(lines_.name() + " holds positions, and only PGN games can be annotated");
    }
    return entry;
  }
  return pgn_ ? pgn_->next() : sgf_->next();
}

std::optional<PositionEntry> PositionReader::read_line(std::string_view line) {
  const std::string& text = position_line_ = plain_line(line);
  if (!has_position_lines_ && starts_sgf(text, rules_)) {
    lines_.put_back();
    position_line_.clear();
    sgf_ = std::make_unique<SgfWalk>(lines_, rules_, wanted_);
    return std::nullopt;
  }
  if (starts_pgn(text)) {
    if (rules_.name() != Notation<chess::Position>::kName) {
      throw InputError(lines_.name() + " looks like PGN, which holds chess and not " +
                       std::string(rules_.name()));
    }
    lines_.put_back();
    position_line_.clear();
    pgn_ = std::make_unique<PgnWalk>(lines_, rules_, wanted_);
    return std::nullopt;
  }
  if (is_remark(text)) {
    // A header's first cell may be # or empty.
    if (text.starts_with("#,") || text.starts_with("#;") || text.starts_with("#\t") ||
        (text.starts_with(';') && !text.starts_with("; ")))
      take_header(line);
    return std::nullopt;
  }
  PositionEntry entry = read_position_line(rules_, text, lines_.line_number());
  if (!entry.game && (is_table_filler(text) || take_header(line))) return std::nullopt;
  entry.id = epd_id(line.find('"') != std::string_view::npos ? line : text);
  return entry;
}

std::optional<PositionEntry> PositionReader::read_row(std::string_view line,
                                                      const PositionTable& table) {
  const int64_t number = lines_.line_number();
  const std::string row(line);
  const std::string text = plain_line(row);
  if (is_table_filler(text)) return std::nullopt;
  auto cells = split_row(row, table.separator, is_remark(text) ? nullptr : &lines_);
  if (!cells && !is_remark(text)) {
    return PositionEntry{{},
                         {},
                         "a cell has no closing quote, so the lines up to " +
                             std::to_string(lines_.line_number()) + " are skipped",
                         {},
                         number};
  }
  if (!cells) return std::nullopt;
  cells->resize(std::max(cells->size(), table.columns));
  position_line_ = plain_line((*cells)[table.position_column]);
  PositionEntry entry = read_position_text(rules_, position_line_, number);
  if (position_line_.empty()) entry = {{}, {}, "the row has no position", {}, number};
  if (!entry.game && (is_remark(text) || take_header(row))) return std::nullopt;
  entry.id = table.id_column ? (*cells)[*table.id_column] : epd_id(position_line_);
  return entry;
}

bool PositionReader::take_header(std::string_view line) {
  // No header holds a board.
  if (std::ranges::count(line, '/') >= 7) return false;
  try {
    const std::optional<PositionTable> table = PositionTable::of_header(line);
    // The rows under a single name may be EPD, whose semicolons part no cells.
    if (table) table_ = table->columns > 1 ? table : std::nullopt;
    return table.has_value();
  } catch (const InputError& error) {
    throw InputError(lines_.name() + ", line " + std::to_string(lines_.line_number()) + ": " +
                     error.what());
  }
}

bool PositionReader::starts_pgn(std::string_view text) const {
  if (wanted_ == PgnPositions::kAllThenScript && text.starts_with(';')) return true;
  return starts_with_pgn_tag(text) || (!has_position_lines_ && starts_movetext(text));
}

}  // namespace foxhound
