#include "tests/protocol/fuzz_targets.hpp"

#include <algorithm>
#include <sstream>

#include "book/io/plain_text.hpp"
#include "book/pgn/pgn_script.hpp"
#include "book/polyglot/polyglot_book.hpp"
#include "book/positions/position_reader.hpp"
#include "engine/core/text.hpp"
#include "eval/registry/catalog.hpp"
#include "protocol/uci/interpreter.hpp"

namespace foxhound::fuzz {
namespace {

void insist(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

// These are never queued, or would reach files, or take the machine's memory or time.
bool is_left_out(const text::Request& request) {
  std::string line = request.line;
  std::ranges::transform(line, line.begin(), to_lower);
  const auto has = [&](std::string_view word) { return line.find(word) != line.npos; };
  return request.verb == text::Verb::kBench || text::RequestQueue::steers(request) ||
         (request.verb == text::Verb::kSetOption &&
          (has("file") || has("path") || has("hash") || has("threads") || has("device")));
}

// One engine serves all inputs, as starting one takes far longer than an input does.
class FuzzedEngine {
 public:
  FuzzedEngine() { hear("setoption name Device value cpu\nsetoption name Hash value 1", true); }

  void hear(const std::string& lines, bool is_trusted) {
    std::istringstream input(lines);
    while (const std::optional<text::Request> request = text::read_request(input)) {
      if (is_trusted || !is_left_out(*request)) carry_out(*request);
    }
  }

 private:
  void carry_out(const text::Request& request) {
    if (text::Task* task = request.task.get()) {
      task->go.nodes = std::min<int64_t>(task->go.nodes.value_or(40), 40);
      task->go.perft = std::min<text::GoRequest::Number>(task->go.perft, 2);
      task->go.infinite = false;
      task->signals.pondering = false;
    }
    said_ = "\n";
    queue_.receive(request);
    interpreter_.carry_out(queue_.pop().value());
    insist(is_ascii(said_), "the output is ASCII");
    if (!request.task || request.task->kind != text::Task::Kind::kSearch) return;
    const size_t answer = said_.find("\nbestmove ");
    insist(answer != said_.npos && said_.find('\n', answer + 1) == said_.size() - 1,
           "a search ends in its one bestmove");
  }

  std::string said_;
  text::Channel channel_{[this](std::string_view text) { said_ += text; }};
  text::BlockingQueue queue_;
  text::Interpreter interpreter_{channel_, queue_};
};

void check_position_text(const GameRecord& game, MoveStyle style) {
  const Rules& rules = game.rules();
  const std::string text = rules.format_position(game.state());
  Warnings warnings;
  PackedState again;
  try {
    again = rules.parse_position(text, warnings);
  } catch (const InputError&) {
    insist(false, "a written position can be read");
  }
  insist(warnings.empty() && rules.key(again) == rules.key(game.state()), "a position reads back");
  for (const Move move : rules.legal_moves(again)) {
    insist(rules.parse_move(again, rules.format_move(again, move, style)) == move,
           "a move reads back");
  }
}

// Nothing if the file is refused as a whole.
std::vector<PgnEntry> games_in(const std::string& text, PgnDetail detail) {
  std::vector<PgnEntry> games;
  try {
    LineReader lines(open_memory(text));
    PgnReader reader(lines, detail);
    while (std::optional<PgnEntry> entry = reader.next()) {
      if (!entry->holds_no_game()) games.push_back(std::move(*entry));
    }
  } catch (const InputError&) {
    games.clear();
  }
  return games;
}

void check_written_game(const std::string& text, const PgnEntry& original) {
  const std::vector<PgnEntry> again = games_in(text, PgnDetail::kMainLine);
  insist(again.size() == 1 && again[0].error.empty() && again[0].game.moves == original.game.moves,
         "a game reads back");
}

}  // namespace

void uci(const std::string& input) {
  static FuzzedEngine engine;
  engine.hear(
      "setoption name UCI_Variant value chess\nsetoption name MultiPV value 1\n"
      "setoption name UCI_LimitStrength value false\nposition startpos",
      true);
  engine.hear(input, false);
}

void fen(const std::string& input) {
  for (const GameModule* game : all_games()) {
    PositionReader reader(LineReader(open_memory(input)), game->rules(),
                          PgnPositions::kBeforeEachMove);
    for (;;) {
      std::optional<PositionEntry> entry;
      try {
        entry = reader.next();
      } catch (const InputError&) {
        break;
      }
      if (!entry) break;
      insist(entry->game.has_value() == entry->error.empty(), "a record is a position or an error");
      if (entry->game) check_position_text(*entry->game, entry->style);
    }
  }
}

void pgn(const std::string& input) {
  const std::vector<PgnEntry> plain = games_in(input, PgnDetail::kMainLine);
  const std::vector<PgnEntry> whole = games_in(input, PgnDetail::kEverything);
  for (size_t number = 0; number < whole.size(); ++number) {
    const PgnEntry& entry = whole[number];
    insist(entry.game.moves == plain.at(number).game.moves && entry.error == plain[number].error,
           "notes change no game");
    Warnings warnings;
    const PgnScript script = script_of(entry, warnings);
    const std::string text =
        format_script(script, std::vector<PgnAnnotation>(script.plies.size()), "fuzzer");
    insist(is_utf8(text) || !is_ascii(input), "text that was plain stays so");
    if (!entry.error.empty()) continue;
    check_written_game(text, entry);
    check_written_game(format_pgn(entry.game), entry);
  }
}

void book(const std::string& input) {
  // Random keys would never match, so the bytes are also tried as moves for one rich position.
  const Rules& rules = rules_of<chess::Position>();
  Warnings warnings;
  const GameRecord game(rules,
                        rules.parse_position("r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6", warnings));
  const uint64_t key = polyglot::possible_keys(game.state().as<chess::Position>()).front();
  std::string matching;
  for (size_t at = 1; at < input.size(); at += 2) {
    const auto move = static_cast<uint16_t>(static_cast<uint8_t>(input[at - 1]) << 8 |
                                            static_cast<uint8_t>(input[at]));
    polyglot::append_entry(matching, {key, move, move});
  }
  for (const std::string& bytes : {input, matching}) {
    std::optional<polyglot::Book> opened;
    try {
      opened.emplace(*decompressed(open_memory(bytes)), warnings);
    } catch (const InputError&) {
      continue;
    }
    for (const polyglot::BookMove& found : opened->moves(game)) {
      insist(rules.is_legal(game.state(), found.move), "a book move is legal");
    }
  }
}

}  // namespace foxhound::fuzz
