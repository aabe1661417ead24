#include "engine/games/reversi/notation.hpp"

#include "engine/core/board_text.hpp"
#include "engine/core/text.hpp"

namespace foxhound {
namespace {

CellText cell_text_of(const reversi::Position& position) {
  const bool is_black = position.side() == Side::kFirst;
  const auto [black, white] = is_black ? position.discs() : position.discs().after_pass();
  return CellText::of(black, white, 64, position.side());
}

using ReversiNotation = Notation<reversi::Position>;

constexpr std::string_view kDigits = "0123456789";

// Removes white space, commas and move numbers such as "12.".
void skip_between_moves(std::string_view& text) {
  for (;; text.remove_prefix(1)) {
    const size_t digits = text.find_first_not_of(kDigits);
    if (digits != text.npos && text[digits] == '.') text.remove_prefix(digits);
    if (text.empty() || !(is_space(text[0]) || text[0] == '.' || text[0] == ',')) return;
  }
}

size_t length_of_pass(std::string_view text) {
  for (const std::string_view spelling : {"pass", "pa", "ps", "--"}) {
    if (equals_ignoring_case(text.substr(0, spelling.size()), spelling)) return spelling.size();
  }
  return 0;
}

// Records often leave passes out.
reversi::Position position_after_transcript(std::string_view moves) {
  Warnings none;
  reversi::Position position = ReversiNotation::parse_position(ReversiNotation::kStart, none);
  skip_between_moves(moves);
  for (int number = 1; !moves.empty(); ++number, skip_between_moves(moves)) {
    const size_t pass = length_of_pass(moves);
    if (pass == 0 && is_legal(position, reversi::kPass)) position.play(reversi::kPass);
    const std::string_view text = pass > 0 ? "pass" : moves.substr(0, 2);
    try {
      position.play(ReversiNotation::parse_move(position, text));
    } catch (const InputError& error) {
      throw InputError("move " + std::to_string(number) + ": " + error.what());
    }
    moves.remove_prefix(pass > 0 ? pass : text.size());
  }
  return position;
}

}  // namespace

std::string_view reversi::transcript_in(std::string_view line) {
  line = trim(line.substr(0, line.find_first_of(";\"")));
  std::string_view rest = line;
  skip_between_moves(rest);
  if (!parse_square(rest.substr(0, 2))) return {};
  // A word that starts with a digit or a sign is a score.
  while (!rest.empty() &&
         (length_of_pass(rest) > 0 || (to_lower(rest[0]) >= 'a' && to_lower(rest[0]) <= 'z'))) {
    rest.remove_prefix(lesser(rest.find_first_of(" \t,"), rest.size()));
    skip_between_moves(rest);
  }
  return line.substr(0, line.size() - rest.size());
}

reversi::Position ReversiNotation::parse_position(std::string_view text, Warnings& /*warnings*/) {
  if (const std::string_view moves = reversi::transcript_in(text); !moves.empty())
    return position_after_transcript(moves);
  const CellText board = CellText::parse(text, 64);
  return {{board.cells_of<Bitboard>(board.side), board.cells_of<Bitboard>(~board.side)},
          board.side};
}

std::string ReversiNotation::format_position(const Position& position) {
  return cell_text_of(position).format();
}

std::string ReversiNotation::draw(const Position& position) {
  const std::string cells = cell_text_of(position).cells;
  std::string diagram;
  for (size_t row = 0; row < 8; ++row) {
    diagram += std::to_string(row + 1) + " ";
    for (const char cell : cells.substr(8 * row, 8)) diagram += {' ', cell};
    diagram += '\n';
  }
  return diagram + "   a b c d e f g h\n";
}

Move ReversiNotation::parse_move(const Position& position, std::string_view text) {
  if (equals_ignoring_case(text, "pass")) return legal_or_refused(position, reversi::kPass, text);
  const std::optional<Square> square = parse_square(text);
  if (!square) throw InputError(in_quotes(text) + " is not a move such as d3 or pass");
  return legal_or_refused(position, reversi::make_move(*square), text);
}

std::string ReversiNotation::format_move(const Position& /*position*/, Move move,
                                         MoveStyle /*style*/) {
  return move == reversi::kPass ? "pass" : square_name(reversi::square_of(move));
}

}  // namespace foxhound
