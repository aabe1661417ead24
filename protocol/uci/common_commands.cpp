#include "protocol/uci/common_commands.hpp"

#include "engine/core/text.hpp"
#include "engine/games/chess/notation.hpp"
#include "engine/games/chess/san.hpp"
#include "engine/games/go/notation.hpp"
#include "protocol/service/reporting/json.hpp"

namespace foxhound::text {
namespace {

constexpr std::string_view kProtocolHelp =
    R"(Foxhound speaks UCI and UGI. Run `foxhound --help` for its other commands.
  uci | ugi                        Name the engine and list its options
  setoption name NAME value VALUE  Set an option
  isready                          Get ready, then answer readyok
  ucinewgame | uginewgame          Forget earlier searches
  position startpos | fen TEXT [moves MOVE...]
  go [depth N] [nodes N] [movetime MS] [mate N] [infinite] [ponder] [searchmoves MOVE...]
     [wtime MS] [btime MS] [winc MS] [binc MS] [movestogo N]
  go perft N                       Count the lines of N plies
  stop | ponderhit                 End the search | start its clock
  query p1turn | gameover | result Ask about the position
  query state                      Get it, with its legal moves, as JSON
  query san MOVE...                Write a line from it as people do
  d | eval                         Show the position | its static evaluation
  bench                            Search a fixed set of positions
  quit)";

// Removes the words up to `keyword` from `text`, and that too. Returns them singly spaced.
std::string take_words_before(std::string_view keyword, std::string_view& text) {
  std::string words;
  for (auto word = take_word(text); !word.empty() && word != keyword; word = take_word(text)) {
    words.append(words.empty() ? "" : " ").append(word);
  }
  return words;
}

std::string_view result_name(const GameRecord& game) {
  const std::optional<Outcome> outcome = game.outcome();
  if (!outcome) return "none";
  if (outcome == Outcome::kDraw) return "draw";
  const Side mover = game.rules().side(game.state());
  return (outcome == Outcome::kWin ? mover : ~mover) == Side::kFirst ? "p1win" : "p2win";
}

std::string identity(std::span<const Option> options) {
  std::string lines = "id name Foxhound " FOXHOUND_VERSION "\nid author The Foxhound authors\n";
  for (const Option& option : options) lines += option.describe() + '\n';
  return lines;
}

void set_named_option(std::string_view words, std::span<const Option> options) {
  if (take_word(words) != "name") throw InputError("write setoption name NAME [value VALUE]");
  const std::string name = take_words_before("value", words);
  find_option(options, name).set(trim(words));
}

void set_listed_position(std::string_view words, GameSetup& setup) {
  const std::string_view source = take_word(words);
  const std::string text = take_words_before("moves", words);
  if (source == "fen") return setup.set_position(text, split_words(words));
  if (source == "startpos" && text.empty()) {
    return setup.set_position(std::nullopt, split_words(words));
  }
  const std::string reason = source == "startpos"
                                 ? "expected `moves` after startpos, not " + in_quotes(text)
                                 : "expected `startpos` or `fen`, not " + in_quotes(source);
  setup.reject_position(reason);
  throw InputError("bad position: " + reason);
}

std::string is_first_to_move(const GameRecord& game) {
  return game.rules().side(game.state()) == Side::kFirst ? "true" : "false";
}

std::string state_as_json(const GameSetup& setup) {
  const GameRecord& game = setup.position();
  const Rules& rules = game.rules();
  const PackedState& state = game.state();
  Json moves = Json::array();
  for (const Move move : rules.legal_moves(state))
    moves.add(rules.format_move(state, move, setup.play_settings().style));
  Json json;
  json.set("position", rules.format_position(state))
      .set("p1turn", rules.side(state) == Side::kFirst)
      .set("result", result_name(game))
      .set("board", rules.draw(state))
      .set("moves", std::move(moves));
  if (rules.name() == Notation<chess::Position>::kName) json.set("check", rules.in_check(state));
  if (setup.game().search_style().is_monte_carlo)
    json.set("score", go::score_text(state.as<go::Position>()));
  return json.text();
}

// The other games' moves have only one spelling.
std::string san_line(const GameRecord& game, std::string_view moves) {
  const Rules& rules = game.rules();
  const bool is_chess = rules.name() == Notation<chess::Position>::kName;
  PackedState state = game.state();
  Json names = Json::array();
  for (const std::string_view word : split_words(moves)) {
    const Move move = rules.parse_move(state, word);
    names.add(is_chess ? chess::format_san(state.as<chess::Position>(), move)
                       : rules.format_move(state, move, {}));
    rules.play(state, move);
  }
  return names.text();
}

std::string response_to(std::string_view question, const GameSetup& setup) {
  try {
    const GameRecord& game = setup.position();
    if (question == "p1turn") return is_first_to_move(game);
    if (question == "gameover") return game.outcome() ? "true" : "false";
    if (question == "result") return std::string(result_name(game));
    if (question == "state") return state_as_json(setup);
    if (std::string_view moves = question; take_word(moves) == "san") return san_line(game, moves);
    throw InputError("the query " + in_quotes(question) +
                     " is not p1turn, gameover, result, state or san");
  } catch (const InputError& error) {
    // The other side waits for a response, so it gets one all the same.
    setup.notify(error.what());
    return "none";
  }
}

std::string board_lines(const GameRecord& game) {
  std::string board = game.rules().draw(game.state());
  if (!board.ends_with('\n')) board += '\n';
  return board + "Fen: " + game.rules().format_position(game.state());
}

std::string evaluation_line(const GameSetup& setup, const Profile& profile) {
  const Score score = setup.game().evaluate(setup.position().state(), profile);
  return "Evaluation: " + std::to_string(points(score)) + " cp for the side to move";
}

}  // namespace

void note_skipped_words(const Request& request, const GameSetup& setup) {
  if (request.verb_start == 0) return;
  const std::string_view skipped = std::string_view(request.line).substr(0, request.verb_start);
  setup.notify("skipped the unknown words " + in_quotes(trim(skipped)));
}

std::string answer_common(const Request& request, GameSetup& setup, const Profile& profile,
                          std::span<const Option> options) {
  switch (request.verb) {
    case Verb::kUci: return identity(options) + "uciok";
    case Verb::kUgi: return identity(options) + "ugiok";
    case Verb::kIsReady: return "readyok";
    case Verb::kSetOption: set_named_option(request.operands(), options); return "";
    case Verb::kPosition: set_listed_position(request.operands(), setup); return "";
    case Verb::kQuery: return "response " + response_to(trim(request.operands()), setup);
    case Verb::kDraw: return board_lines(setup.position());
    case Verb::kEval: return evaluation_line(setup, profile);
    case Verb::kHelp: return std::string(kProtocolHelp);
    case Verb::kUnknown:
      throw InputError("unknown command " + in_quotes(request.line) + "; `help` lists them");
    default: return "";
  }
}

std::string info_string(std::string_view message) {
  std::string line = "info string ";
  // Front ends decode our output strictly, and a quoted name may be in any encoding.
  for (const char letter : message) line += letter >= ' ' && letter <= '~' ? letter : '?';
  return line;
}

}  // namespace foxhound::text
