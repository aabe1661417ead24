#include <limits>

#include "book/pgn/pgn_reader.hpp"
#include "book/polyglot/polyglot_maker.hpp"
#include "book/positions/position_reader.hpp"
#include "engine/games/chess/san.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"

namespace foxhound::cli {
namespace {

polyglot::BookRecipe chosen_recipe(const Arguments& arguments) {
  polyglot::BookRecipe recipe;
  if (const auto plies = arguments.integer("max-plies", 1, PgnReader::kMostPlies))
    recipe.max_plies = *plies;
  if (const auto games = arguments.integer("min-games", 1, std::numeric_limits<int32_t>::max()))
    recipe.min_games = *games;
  const size_t side = arguments.choice("side", {"white", "black", "both"}).value_or(2);
  if (side < 2) recipe.side = Side(side);
  return recipe;
}

int run_book_make(const Arguments& arguments) {
  const std::optional<std::string> output = arguments.text("output");
  if (!output) throw InputError("--output is missing");
  const ProgressLine progress;
  const polyglot::BookCounts made =
      polyglot::make_book(arguments.operands(), chosen_recipe(arguments), *output, log_warning,
                          [&](uint64_t games) { progress.show(std::to_string(games) + " games"); });
  progress.show("");
  Summary summary(arguments.has("json"));
  summary.count("games", made.games).count("bad_games", made.bad_games);
  summary.count("entries", made.entries).print();
  return made.bad_games == 0 ? kExitOk : kExitCheckFailed;
}

PositionEntry position_to_probe(const Arguments& arguments) {
  const std::string text = arguments.text("position").value_or("startpos");
  PositionReader reader(LineReader(open_memory(text)), rules_of<chess::Position>(),
                        PgnPositions::kFinal);
  std::optional<PositionEntry> entry = reader.next();
  if (!entry || reader.next()) throw InputError("--position must hold one position");
  return std::move(*entry);
}

int run_book_probe(const Arguments& arguments) {
  PositionEntry entry = position_to_probe(arguments);
  if (!entry.game) throw InputError("--position: " + entry.error);
  const GameRecord& game = *entry.game;
  const std::vector<polyglot::BookMove> moves =
      polyglot::Book::open(arguments.operands().front(), entry.warnings).moves(game);
  for (const std::string& warning : entry.warnings) log_warning(warning);
  if (moves.empty()) log_note("the book has no move for this position");
  for (const auto& [move, weight] : moves) {
    const std::string text = game.rules().format_move(game.state(), move, entry.style);
    const std::string san = chess::format_san(game.state().as<chess::Position>(), move);
    if (arguments.has("json")) {
      Summary(true).word("move", text).word("san", san).count("weight", weight).print();
    } else {
      print_line((text + ' ').append(san).append(" ").append(std::to_string(weight)));
    }
  }
  return kExitOk;
}

}  // namespace

Command book_make_command() {
  return {"book make",
          "Make a Polyglot opening book from PGN games",
          "FILE...",
          {{"output", "FILE", "The book to write"},
           {"max-plies", "N", "Take the first N plies of each game (default: 40)"},
           {"min-games", "N", "Keep a move only if N games have it (default: 1)"},
           {"side", "SIDE", "Keep the moves of white, black or both (default: both)"},
           kJsonFlag},
          run_book_make};
}

Command book_probe_command() {
  return {"book probe",
          "List a position's moves in a Polyglot opening book",
          "BOOK",
          {{"position", "TEXT", "A FEN, `startpos moves e2e4` or `1. e4` (default: the start)"},
           {"json", "", "Print one JSON object for each move"}},
          run_book_probe};
}

}  // namespace foxhound::cli
