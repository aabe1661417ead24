#pragma once

#include <memory>
#include <optional>

#include "book/io/line_reader.hpp"
#include "book/positions/position_table.hpp"
#include "engine/core/game_record.hpp"

namespace foxhound {

struct PgnScript;
class SgfWalk;

// A position with its history, or the reason why there is none.
struct PositionEntry {
  std::optional<GameRecord> game;
  MoveStyle style;
  std::string error;
  Warnings warnings;
  int64_t line = 0;  // Of the position, the error or the start of the PGN game.
  std::shared_ptr<const PgnScript> script{};
  std::string id{};  // From an EPD line or a table's column, with the file's bytes.

  int64_t game_number = 0;    // In a file of games, from 1.
  int64_t ply = 0;            // Of `played`, from 1.
  Move played = Move::kNone;  // What the game goes on with.
};

// Which positions of a PGN game to yield.
enum class PgnPositions {
  kBeforeEachMove,  // A bad game gives those before its fault, then the error.
  kFinal,
  // Every position of a game with moves, then an entry with its script and any error. The file
  // must be PGN.
  kAllThenScript,
};

// Whether a trimmed line among positions is blank or a comment.
bool is_remark(std::string_view line);

// Streams the positions of a file of position lines, such as FEN or EPD, of a table, or of PGN. A
// position line may end in `moves` and a list of them. Blank lines and comment lines are skipped.
class PositionReader {
 public:
  PositionReader(LineReader lines, const Rules& rules, PgnPositions wanted);
  ~PositionReader();

  // Nothing at the end. Throws InputError if the file cannot be read further.
  std::optional<PositionEntry> next();
  // The last position line as it was written, for its EPD operations. Empty in PGN.
  std::string_view position_line() const { return position_line_; }

 private:
  class PgnWalk;

  // Each gives nothing for a line that holds no record.
  std::optional<PositionEntry> read_line(std::string_view line);
  std::optional<PositionEntry> read_row(std::string_view line, const PositionTable& table);
  bool take_header(std::string_view line);
  bool starts_pgn(std::string_view text) const;

  LineReader lines_;
  const Rules& rules_;
  PgnPositions wanted_;
  std::unique_ptr<PgnWalk> pgn_;  // Once the file has turned out to be PGN.
  std::unique_ptr<SgfWalk> sgf_;  // Or SGF.
  std::optional<PositionTable> table_;
  std::string position_line_;
  bool has_position_lines_ = false;
};

}  // namespace foxhound
