#include "book/positions/position_reader.hpp"

#include <algorithm>

#include "book/io/plain_text.hpp"
#include "book/pgn/pgn_script.hpp"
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

// A spreadsheet saves a position as the first cell of a row.
std::string_view first_cell(std::string_view row) {
  if (row.starts_with('"')) return row.substr(1, row.find('"', 1) - 1);
  // Cutting a list of moves short would give the wrong position.
  return row.find("moves") == std::string_view::npos ? row.substr(0, row.find_first_of(",\t"))
                                                     : row;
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

PositionEntry read_position_line(const Rules& rules, std::string_view text, int64_t line) {
  PositionEntry whole = read_position_text(rules, text, line);
  if (whole.game) return whole;
  PositionEntry cell = read_position_text(rules, trim(first_cell(text)), line);
  return cell.game || text.starts_with('"') ? cell : whole;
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
    record_.play(current_.game.moves[ply_++]);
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
    return true;
  }

  PositionEntry entry_of(std::optional<GameRecord> game, std::string error) {
    return {std::move(game), MoveStyle{current_.game.chess960}, std::move(error),
            std::exchange(current_.warnings, {}), current_.line};
  }

  PgnReader games_;
  PgnEntry current_;
  std::shared_ptr<const PgnScript> script_;  // Until it has been given out.
  GameRecord record_;
  size_t ply_ = 0;
  PgnPositions wanted_;
};

PositionReader::PositionReader(LineReader lines, const Rules& rules, PgnPositions wanted)
    : lines_(std::move(lines)), rules_(rules), wanted_(wanted) {}

PositionReader::~PositionReader() = default;

std::optional<PositionEntry> PositionReader::next() {
  while (!pgn_) {
    const std::optional<std::string_view> line = lines_.next();
    if (!line) return std::nullopt;
    const std::string plain = is_ascii(*line) ? "" : without_typography(*line);
    const std::string_view text = trim(plain.empty() ? *line : std::string_view(plain));
    const bool needs_pgn = wanted_ == PgnPositions::kAllThenScript;
    const bool is_kept_comment = needs_pgn && text.starts_with(';');
    if (is_remark(text) && !is_kept_comment) continue;
    if (!is_kept_comment && !starts_with_pgn_tag(text) &&
        (has_position_lines_ || !starts_movetext(text))) {
      PositionEntry entry = read_position_line(rules_, text, lines_.line_number());
      position_line_ = text;
      has_position_lines_ |= entry.game.has_value();
      if (needs_pgn && has_position_lines_) {
        throw InputError(lines_.name() + " holds positions, and only PGN games can be annotated");
      }
      return entry;
    }
    if (rules_.name() != Notation<chess::Position>::kName) {
      throw InputError(lines_.name() + " looks like PGN, which holds chess and not " +
                       std::string(rules_.name()));
    }
    lines_.put_back();
    position_line_.clear();
    pgn_ = std::make_unique<PgnWalk>(lines_, rules_, wanted_);
  }
  return pgn_->next();
}

}  // namespace foxhound
