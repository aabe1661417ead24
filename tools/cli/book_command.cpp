#include <limits>

#include "book/io/output_file.hpp"
#include "book/pgn/pgn_reader.hpp"
#include "book/polyglot/polyglot_maker.hpp"
#include "book/positions/position_reader.hpp"
#include "engine/games/chess/san.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/summary.hpp"

namespace foxhound::cli {
namespace {

struct GameCounts {
  uint64_t good = 0;
  uint64_t bad = 0;
};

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

bool is_book(std::string_view start) {
  Warnings ignored;
  const polyglot::Book book(*open_memory(std::string(start)), ignored);
  return true;
}

void add_games(const std::string& path, polyglot::BookMaker& maker, GameCounts& counts) {
  constexpr uint64_t kGamesPerUpdate = 10'000;
  const ProgressLine progress;
  LineReader lines(path);
  PgnReader reader(lines);
  while (const std::optional<PgnEntry> entry = reader.next()) {
    const std::string place = lines.name() + ", line " + std::to_string(entry->line) + ": ";
    for (const std::string& warning : entry->warnings) log_warning(place + warning);
    if (!entry->error.empty()) {
      log_warning(place + entry->error);
      ++counts.bad;
      continue;
    }
    maker.add(entry->game);
    if (++counts.good % kGamesPerUpdate == 0) progress.show(std::to_string(counts.good) + " games");
  }
}

int run_book_make(const Arguments& arguments) {
  const std::optional<std::string> output = arguments.text("output");
  if (!output) throw InputError("--output is missing");
  polyglot::BookMaker maker(chosen_recipe(arguments));
  check_outputs(arguments.operands(), {*output});
  WholeFile file(*output, {"a book", is_book});
  GameCounts games;
  for (const std::string& path : arguments.operands()) add_games(path, maker, games);

  const std::vector<polyglot::Entry> entries = maker.entries();
  if (entries.empty()) throw InputError("no move qualifies, so no book was written");
  std::string bytes;
  for (const polyglot::Entry& entry : entries) polyglot::append_entry(bytes, entry);
  file.write(bytes);
  file.commit();
  Summary(arguments.has("json"))
      .count("games", games.good)
      .count("bad_games", games.bad)
      .count("entries", entries.size())
      .print();
  return games.bad == 0 ? kExitOk : kExitCheckFailed;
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
