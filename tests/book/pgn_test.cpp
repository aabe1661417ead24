#include <gtest/gtest.h>

#include <random>

#include "book/pgn/pgn_reader.hpp"
#include "book/positions/position_reader.hpp"
#include "book/positions/suite_answers.hpp"
#include "engine/games/chess/san.hpp"
#include "engine/games/fox_and_hounds/notation.hpp"

namespace foxhound {
namespace {

using Texts = std::vector<std::string>;

const Rules& chess_rules() { return rules_of<chess::Position>(); }

chess::Position position_from(std::string_view fen) {
  Warnings warnings;
  return Notation<chess::Position>::parse_position(fen, warnings);
}

std::vector<PgnEntry> read_games(std::string text) {
  LineReader lines(open_memory(std::move(text)));
  PgnReader reader(lines);
  std::vector<PgnEntry> games;
  while (std::optional<PgnEntry> game = reader.next()) games.push_back(std::move(*game));
  return games;
}

// Each game as its coordinate moves, then its result or the line of its error.
Texts outlines(std::string text) {
  Texts games;
  for (const PgnEntry& entry : read_games(std::move(text))) {
    std::string outline;
    const GameRecord start(chess_rules(), PackedState::of(entry.game.start));
    for (const std::string& move : start.format_line(entry.game.moves, {entry.game.chess960})) {
      outline += move + ' ';
    }
    outline += entry.error.empty() ? entry.game.result : "error " + std::to_string(entry.line);
    games.push_back(outline);
  }
  return games;
}

Texts positions_in(std::string text, PgnPositions wanted, const Rules& rules = chess_rules()) {
  PositionReader reader(LineReader(open_memory(std::move(text))), rules, wanted);
  Texts positions;
  while (const std::optional<PositionEntry> entry = reader.next()) {
    positions.push_back(entry->game ? rules.format_position(entry->game->state())
                                    : "error " + std::to_string(entry->line));
  }
  return positions;
}

PgnGame random_game(std::string_view fen, std::mt19937& random) {
  PgnGame game;
  game.start = position_from(fen);
  PackedState state = PackedState::of(game.start);
  while (game.moves.size() < 200 && chess_rules().has_moves(state)) {
    const std::vector<Move> moves = chess_rules().legal_moves(state);
    game.moves.push_back(moves[random() % moves.size()]);
    chess_rules().play(state, game.moves.back());
  }
  return game;
}

TEST(San, ReadsLooseSpellingsAndWritesTheStandardOne) {
  const chess::Position position = position_from("8/1P3k2/8/3pP3/8/Q1Q5/8/Q3K2R w K d6");
  const std::pair<const char*, Texts> spellings[] = {
      {"O-O+", {"O-O", "0-0+", "o-o", "e1g1", "e1h1", "Ke1-g1"}},
      {"b8=N", {"b8N", "b7b8n", "b7-b8=N!?", "Pb8/N"}},
      {"exd6", {"ed6", "e5:d6", "exd6e.p.", "e5d6"}},
      {"Qa3b2", {"a3b2", "Qa3-b2", "qa3xb2"}},
      {"Q1b2", {"Qa1b2"}},
      {"Qcb2", {"Qc3b2??"}},
  };
  for (const auto& [standard, others] : spellings) {
    EXPECT_EQ(format_san(position, parse_san(position, standard)), standard);
    for (const std::string& other : others) {
      EXPECT_EQ(parse_san(position, other), parse_san(position, standard)) << other;
    }
  }
  for (const char* bad :
       {"", "Q", "QQ", "Qb2", "Qab2", "b8", "b8=K", "d6", "Kg1", "O-O-O", "Sf3"}) {
    EXPECT_THROW(parse_san(position, bad), InputError) << bad;
  }
}

TEST(Pgn, ReadsWhatProgramsAndPeopleWrite) {
  const std::pair<const char*, Texts> cases[] = {
      {"\xEF\xBB\xBF[Event \"t\"]\n\n[Result \"*\"]\n\n1. d4 f5 *", {"d2d4 f7f5 *"}},
      {"[Event \"Caf\xE9\"]\n1. c4 {id\xE9 (} e5 *", {"c2c4 e7e5 *"}},
      {"[Event \"t\"]\n{no show}\n1-0 {late}\n[Event \"u\"] 1.e4 0-1", {"1-0", "e2e4 0-1"}},
      {"[Event \"t\"]\n\n[Event \"u\"]\n1.e4\n[Event \"v\"]\n1.d4*", {"*", "e2e4 *", "d2d4 *"}},
      {"[FEN \"3k4/8/8/8/8/8/8/R3K3 w Q - 0 1\"]\n1.0-0-0+ Ke7 *", {"e1c1 d8e7 *"}},
      {"[Variant \"Regular Chess\"] 1. e4 a6 2. e5 f5 3. ef6 e.p.! *",
       {"e2e4 a7a6 e4e5 f7f5 e5f6 *"}},
      {"1. e4 {as in\n\n[Event \"x\"]\n\n[Site \"y\"]\n} e5\nKe3 *", {"e2e4 e7e5 error 7"}},
      {"1. e4 {open\n[Event \"x\"]\n1. d4\n{shut} Ke3 *", {"e2e4 error 1", "d2d4 error 4"}},
      {"1. e4 Z0 2. d4 -- 3. c4 *", {"e2e4 0000 d2d4 0000 c2c4 *"}},
      {"[Variant \"FischerRandom\"][FEN \"rk5r/8/8/8/8/8/8/RK5R w KQkq -\"] O-O O-O-O *",
       {"b1h1 b8a8 *"}},
      {"%e5\n1.e4!$1 (1.d4 (1.c4 1-0) {)}) ; {\n1...e5+/- = 2 Nf3 1/2-1/2",
       {"e2e4 e7e5 g1f3 1/2-1/2"}},
      {"1.\u00A0♘f3± 1…d5 {a\n\n[%clk 0:01]} ½–½", {"g1f3 d7d5 1/2-1/2"}},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(outlines(text), expected) << text;
}

TEST(Pgn, NeverReadsAResultAsAMove) {
  const std::pair<std::string, Texts> spellings[] = {
      {"1-0", {"1:0", "1 - 0", "1 – 0", "1-O", "1-0.", "1.0-0.0", "1F-0F", "1-0ff", "3-0", "+:-"}},
      {"0-1", {"0 : 1", "O-1", "0,0-1,0", "-/+", "--+"}},
      {"1/2-1/2", {"0.5-0.5", "0,5:0,5", ".5-.5", "½ - ½", "1/2", "=-=", "1-1", "Draw"}},
      {"*", {"0-0", "0:0", "0F-0F", "--", "adjourned"}},
  };
  // White may castle here, so only the tag tells that 0-0 is no move.
  const std::string start = "[FEN \"4k3/8/8/8/8/8/8/4K2R b K -\"]\n[Result \"";
  for (const auto& [result, others] : spellings) {
    for (const std::string& other : others) {
      const std::string game =
          std::string(start).append(other).append("\"]\n1... Kd7 ").append(other).append("\n");
      EXPECT_EQ(outlines(game + game), Texts(2, "e8d7 " + result)) << other;
    }
  }
  EXPECT_EQ(outlines("1. e4 0,5-0,5 1. d4 White resigns. 0 - 1 1. c4 0-0"),
            (Texts{"e2e4 1/2-1/2", "d2d4 0-1", "c2c4 *"}));
  EXPECT_EQ(outlines(start + "*\"]\n1... Kd7 2. 0-0"), Texts{"e8d7 e1g1 *"});
  EXPECT_EQ(outlines("[Result \"1-0\"]\n1. e4 0-0"), Texts{"e2e4 error 2"});
}

TEST(Pgn, ReportsABadGameAndReadsTheNext) {
  const std::string deep = std::string(1001, '(') + std::string(1001, ')');
  const std::pair<std::string, const char*> cases[] = {
      {"1. e4\nKe7 2. d4 *", "e2e4 error 2"},
      {"1. e4 {never\nclosed *", "e2e4 error 1"},
      {"1. e4\n(1. d4 *\n", "e2e4 error 2"},
      {"1. e4 ) e5 *", "e2e4 error 1"},
      {"1. e4 " + deep + " e5 *", "e2e4 error 1"},
      {"[Event \"t\"]\n[Site nowhere]\n[Round \"1\"]\n1. e4 *", "error 2"},
      {"[FEN \"8/8/8/8/8/8/8/8 w - -\"]\n1. e4 *", "error 1"},
      {"[FEN \"k7/8/8/8/8/8/8/K7 w\"]\n[FEN \"k7/8/8/8/8/8/8/K7 b\"]\n*", "error 2"},
      {"[Variant \"Atomic\"]\n1. e4 *", "error 1"},
  };
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(outlines(text + "\n[Event \"next\"]\n1. d4 1-0"), (Texts{expected, "d2d4 1-0"}));
  }
}

TEST(Pgn, KeepsUnescapedQuotesAndBackslashesInTags) {
  const PgnGame game = read_games("[A \"Cup \\\"]\n[B \"the \"Fox\" \\ \xE9\"]\n*").at(0).game;
  EXPECT_EQ(game.tags, (std::vector<PgnTag>{{"A", "Cup \\"}, {"B", "the \"Fox\" \\ \xE9"}}));
}

TEST(Pgn, WrittenGamesReadBackWhateverTheirText) {
  std::mt19937 random(1);
  for (int round = 0; round < 20; ++round) {
    PgnGame game = random_game(round % 2 == 0 ? Notation<chess::Position>::kStart
                                              : "1rk3r1/pppqpppp/8/8/8/8/PPPQPPPP/R4K1R b KQkq -",
                               random);
    game.tags = {{"White", "a \"]\\"}, {"Opening", "x\ny"}};
    game.comments = {"", "} e5 {\n[Event \"x\"]"};
    game.result = "0-1";
    const std::vector<PgnEntry> games = read_games(format_pgn(game) + format_pgn(game));
    ASSERT_EQ(games.size(), 2U);
    EXPECT_EQ(games[1].error, "");
    EXPECT_EQ(games[1].game.moves, game.moves);
    EXPECT_EQ(games[1].game.chess960, round % 2 == 1);
    EXPECT_EQ(games[1].game.find_tag("White")->value, "a \"]\\");
    EXPECT_EQ(games[1].game.find_tag("Opening")->value, "x y");
    EXPECT_EQ(games[1].game.result, "0-1");
  }
}

TEST(Pgn, DamagedTextNeverHidesTheNextGame) {
  std::mt19937 random(2);
  const std::string sound = format_pgn(random_game(Notation<chess::Position>::kStart, random));
  const std::string_view signs = "[]{}()\"\\;%$*.-0 \n\xE2\xFF";
  for (int round = 0; round < 300; ++round) {
    std::string text = sound.substr(0, random() % 300 + 1);
    for (int hit = 0; hit < 4; ++hit) text[random() % text.size()] = signs[random() % signs.size()];
    const Texts games = outlines(text + "\n*\n\n[Event \"next\"]\n1. d4 1-0");
    EXPECT_EQ(games.back(), "d2d4 1-0") << text;
  }
}

TEST(PositionReader, YieldsPgnPositionsInBothModes) {
  const std::string start(Notation<chess::Position>::kStart);
  const std::string text = "Title\n[Event \"a\"]\n1. e4 *\n1. e4 e4 *\n[Event \"c\"]\n*";
  EXPECT_EQ(positions_in(text, PgnPositions::kBeforeEachMove),
            (Texts{"error 1", start, start, "error 4"}));
  EXPECT_EQ(positions_in(text, PgnPositions::kFinal),
            (Texts{"error 1", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1",
                   "error 4", start}));
}

TEST(PositionReader, YieldsPositionLinesOfAnyGame) {
  EXPECT_EQ(positions_in("# note\n\n4k3/8/8/8/8/8/8/R3K3 w - - hmvc 9; c0 \"few moves\";\nbad\n"
                         "position fen 4k3/8/8/8/8/8/8/R3K3 w - - moves a1a2",
                         PgnPositions::kFinal),
            (Texts{"4k3/8/8/8/8/8/8/R3K3 w - - 9 1", "error 4", "4k3/8/8/8/8/8/R7/4K3 b - - 1 1"}));
  const Rules& fox = rules_of<fox_and_hounds::Position>();
  EXPECT_EQ(
      positions_in("7h/8/8/8/8/8/8/F7 h;win;3\nstartpos moves e1d2", PgnPositions::kFinal, fox),
      (Texts{"7h/8/8/8/8/8/8/F7 h", "1h1h1h1h/8/8/8/8/8/3F4/8 h"}));
  EXPECT_THROW(positions_in("[Event \"a\"]", PgnPositions::kFinal, fox), InputError);
}

TEST(PositionReader, TakesTheFirstCellOfASpreadsheetRow) {
  const std::string fen = "4k3/8/8/8/8/8/8/R3K3 w - - 3 9";
  EXPECT_EQ(positions_in(
                fen + ",35\n" + fen + "\t35\n\"" + fen + "\";\"x\"\n" + fen + " moves a1a2, e8e7",
                PgnPositions::kFinal),
            (Texts{fen, fen, fen, "error 4"}));
}

TEST(PositionReader, FindsPositionsAndIdsInAnyTable) {
  const std::string fen = "4k3/8/8/8/8/8/8/R3K3 w - - 3 9";
  const std::pair<std::string, const char*> cases[] = {
      {"PuzzleId,FEN,Moves\n#7," + fen + ",a1a8\n,,\n", "#7"},
      {"sep=;\nnote;Start FEN;ID\n\"a;\n\"\"b\"\"\"; " + fen + " ;\"x,\xE9\"", "x,\xE9"},
      {";fen;valid\n;" + fen + ";1\n;fen;valid\n", ""},
      {"fen_after\tfen\tgame_id\nstartpos\t" + fen + "\t5", "5"},
      {"FEN\n" + fen + " bm Ra8+; id \"a; b\";", "a; b"},
      {"17," + fen + ",0.3", ""},
      {fen + " c0 no id here; id WAC.1 bm Ra8", "WAC.1"},
  };
  for (const auto& [text, id] : cases) {
    EXPECT_EQ(positions_in(text, PgnPositions::kFinal), Texts{fen}) << text;
    PositionReader reader(LineReader(open_memory(text)), chess_rules(), PgnPositions::kFinal);
    EXPECT_EQ(reader.next().value_or(PositionEntry{}).id, id) << text;
  }
  EXPECT_EQ(positions_in("id,fen\n1\n2,x\n\"3," + fen, PgnPositions::kFinal),
            (Texts{"error 2", "error 3", "error 4"}));
  EXPECT_THROW(positions_in("fen_before,fen_after", PgnPositions::kFinal), InputError);
}

TEST(Epd, ReadsOperationsAsSuitesArePublished) {
  const std::string fen = "6k1/5ppp/8/8/8/8/2P5/1R2K3 w - -";
  const chess::Position position = position_from(fen);
  const std::vector<Move> best = {parse_san(position, "Rb8"), parse_san(position, "c4")};
  for (const char* operations :
       {" bm Rb8# c4; dm 1; id \"x\";", "; bm Rb8 + c4 ; dm 1; id x", " 0 1 bm Rb8+ c4 dm 1 id x",
        " id \"x\" BM 1. Rb8 #, 1.c4! c1 \"am Rb7\" dm 1"}) {
    const SuiteAnswers answers = SuiteAnswers::parse(position, fen + operations);
    EXPECT_EQ(answers.best, best) << operations;
    EXPECT_TRUE(answers.to_avoid.empty()) << operations;
    EXPECT_EQ(answers.mate, 1) << operations;
    EXPECT_EQ(answers.id, "x") << operations;
  }
}

}  // namespace
}  // namespace foxhound
