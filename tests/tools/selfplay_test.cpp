#include "tools/play/selfplay/selfplay.hpp"

#include <gtest/gtest.h>

#include <set>

#include "engine/core/random.hpp"
#include "engine/search/jobs/cpu_runner.hpp"
#include "eval/registry/catalog.hpp"
#include "tests/support/sanitized.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tools/play/selfplay/export.hpp"

namespace foxhound {
namespace {

class SelfplayTest : public ::testing::Test {
 protected:
  static const Rules& chess_rules() { return find_game("chess").rules(); }

  // Random moves and scores, to the end of the game or the ply limit.
  static PlayedGame random_game(const Rules& rules, uint64_t number, int max_plies) {
    Random random(number);
    Opening opening = Openings(rules, {}, 4, 1).at(number);
    if (number % 2 == 1) {
      rules.play(opening.start, opening.moves.front());
      opening.moves.erase(opening.moves.begin());
    }
    LiveGame game(rules, {.max_plies = max_plies}, number, opening);
    while (!game.is_over()) {
      const std::vector<Move> moves = rules.legal_moves(game.record().state());
      game.play({.move = moves[random.below(moves.size())],
                 .score = Score::kWin - random.below(1 << random.below(16)) * 64000 / 32768},
                1);
    }
    return game.take();
  }

  static std::string describe(const Rules& rules, const PlayedGame& game) {
    std::string text = rules.format_position(game.opening.start);
    for (const Move move : game.opening.moves) text += " " + std::to_string(code(move));
    for (const PlayedPly& ply : game.plies) {
      text += " " + std::to_string(code(ply.move)) + "/" + std::to_string(points(ply.score));
    }
    return text + " " + std::to_string(half_points(game.result, Side::kFirst));
  }

  std::vector<std::string> stored_games(const Rules& rules) {
    BlockReader reader(open_file(path_), warn_);
    std::vector<std::string> games;
    while (const std::optional<GameBlock> block = reader.next()) {
      for (std::string_view bytes = block->games; !bytes.empty();) {
        PlayedGame game;
        GameCodec(rules).take(bytes, game);
        games.push_back(describe(rules, game));
      }
    }
    return games;
  }

  // One short game a block. Returns the file's size after the header and after each.
  std::vector<size_t> write_blocks(int count) {
    GameWriter writer(path_, chess_rules(), warn_);
    std::vector<size_t> ends = {stored_bytes(path_)};
    for (int number = 0; number < count; ++number) {
      writer.add(random_game(chess_rules(), 2 * number, 3));
      writer.flush();
      ends.push_back(stored_bytes(path_));
    }
    return ends;
  }

  SelfplaySummary play(const GameModule& game, const SelfplaySettings& settings) {
    const auto runner = open_cpu_runner(game, {game.default_profile()}, 2);
    GameWriter writer(path_, game.rules(), warn_);
    return run_selfplay(settings, Openings(game.rules(), {}, 8, 1), *runner, writer, warn_);
  }

  // Plays the first legal move with each score, which is for the first side.
  static PlayedGame judged(const Adjudication& adjudication, const std::vector<int>& scores) {
    LiveGame game(chess_rules(), adjudication, 0, {chess_rules().start(), {}});
    for (const int score : scores) {
      EXPECT_FALSE(game.is_over());
      game.play({.move = chess_rules().legal_moves(game.record().state()).front(),
                 .score = Score(game.side() == Side::kFirst ? score : -score)},
                1);
    }
    EXPECT_TRUE(game.is_over());
    return game.take();
  }

  ScratchFolder folder_;
  std::string path_ = folder_.path("games");
  std::vector<std::string> warnings_;
  Warn warn_ = [&](std::string_view message) { warnings_.emplace_back(message); };
};

TEST_F(SelfplayTest, AdjudicationNeedsAnUnbrokenRun) {
  const Adjudication rule{.win_plies = 3, .win_score = 500, .draw_plies = 2, .draw_after = 4};
  EXPECT_EQ(judged(rule, {500, 500, 499, 500, 600, 700}).result, GameResult::kFirstWins);
  EXPECT_EQ(judged(rule, {500, 500, -500, -500, -500}).result, GameResult::kSecondWins);
  EXPECT_EQ(judged(rule, {0, 0, 0, 11, 10, -10}).result, GameResult::kDraw);
  EXPECT_EQ(judged({.max_plies = 2}, {900, 900}).ending, Ending::kAdjudicated);
  EXPECT_EQ(judged({.opening_limit = 300}, {-301}).ending, Ending::kLopsidedOpening);
}

TEST_F(SelfplayTest, OpeningsAreRepeatableVariedAndStartBothSides) {
  const Openings openings(chess_rules(), {}, 8, 5);
  std::set<std::vector<Move>> lines;
  std::set<size_t> lengths;
  for (int number = 0; number < 50; ++number) {
    lines.insert(openings.at(number).moves);
    lines.insert(Openings(chess_rules(), {}, 8, 5).at(number).moves);
    lines.insert(Openings(chess_rules(), {}, 8, 6).at(number).moves);
    lengths.insert(openings.at(number).moves.size());
  }
  EXPECT_EQ(lines.size(), 100);
  EXPECT_EQ(lengths, (std::set<size_t>{8, 9}));
}

TEST_F(SelfplayTest, BadBooksAreRefused) {
  for (const char* text : {"", "not a position\n", "7k/5Q2/6K1/8/8/8/8/8 b - -\n"}) {
    EXPECT_THROW(read_opening_book(LineReader(open_memory(text)), chess_rules()), InputError);
  }
}

TEST_F(SelfplayTest, EveryGameSurvivesTheFile) {
  for (const GameModule* game : testing::affordable_games()) {
    folder_.write("games", "");
    GameWriter writer(path_, game->rules(), warn_);
    std::vector<std::string> expected;
    for (int number = 0; number < 150; ++number) {
      const PlayedGame played = random_game(game->rules(), number, 300);
      writer.add(played);
      expected.push_back(describe(game->rules(), played));
    }
    writer.flush();
    EXPECT_EQ(stored_games(game->rules()), expected);
  }
  EXPECT_TRUE(warnings_.empty());
}

TEST_F(SelfplayTest, AFileCutAnywhereKeepsItsWholeBlocks) {
  const std::vector<size_t> ends = write_blocks(2);
  const std::string whole = folder_.read("games");
  for (size_t size = ends[0]; size < ends[2]; ++size) {
    folder_.write("games", whole.substr(0, size));
    EXPECT_FALSE(GameWriter(path_, chess_rules(), warn_).found_damage());
    EXPECT_EQ(folder_.read("games"), whole.substr(0, ends[size < ends[1] ? 0 : 1]));
  }
}

TEST_F(SelfplayTest, DamageIsReportedKeptAndCostsOneBlock) {
  const std::vector<size_t> ends = write_blocks(3);
  const std::string whole = folder_.read("games");
  std::vector<std::string> expected = stored_games(chess_rules());
  expected.erase(expected.begin() + 1);
  for (size_t at = ends[1]; at < ends[2]; ++at) {
    std::string flipped = whole;
    flipped[at] ^= 0x10;
    for (const std::string& damaged : {flipped, std::string(whole).erase(at, 1)}) {
      folder_.write("games", damaged);
      EXPECT_TRUE(GameWriter(path_, chess_rules(), warn_).found_damage());
      EXPECT_EQ(folder_.read("games"), damaged);
      EXPECT_EQ(stored_games(chess_rules()), expected);
      EXPECT_NE(warnings_.back().find("from byte " + std::to_string(ends[1])), std::string::npos);
    }
  }
}

TEST_F(SelfplayTest, OtherFilesAreRefusedAndUntouched) {
  std::string newer = encode_file_header("chess");
  newer[8] = 2;
  for (const std::string& bytes :
       {std::string("F"), std::string(99, 'x'), newer, encode_file_header("fox-and-hounds")}) {
    folder_.write("games", bytes);
    EXPECT_THROW(GameWriter(path_, chess_rules(), warn_), InputError);
    EXPECT_EQ(folder_.read("games"), bytes);
  }
}

TEST_F(SelfplayTest, TwoRunsCannotShareAFile) {
  const GameWriter first(path_, chess_rules(), warn_);
  EXPECT_THROW(GameWriter(path_, chess_rules(), warn_), InputError);
}

TEST_F(SelfplayTest, ARestartAddsNewGames) {
  for (const GameModule* game : testing::affordable_games()) {
    folder_.write("games", "");
    for (int run = 0; run < 2; ++run) {
      const auto done = play(*game, {.nodes = 20, .adjudication = {.max_plies = 10}, .games = 5});
      EXPECT_EQ(done.games, 5);
      EXPECT_GT(done.nodes, done.positions);
    }
    const std::vector<std::string> games = stored_games(game->rules());
    EXPECT_EQ(std::set(games.begin(), games.end()).size(), 10);
  }
}

TEST_F(SelfplayTest, DroppedOpeningsAreReplaced) {
  const SelfplaySummary done =
      play(find_game("chess"),
           {.nodes = 20, .adjudication = {.max_plies = 4, .opening_limit = 50}, .games = 20});
  EXPECT_GT(done.dropped_openings, 0);
  EXPECT_EQ(stored_games(chess_rules()).size(), 20);
}

TEST_F(SelfplayTest, ExportKeepsItsOrderOnManyThreadsAndSkipsIllegalGames) {
  PlayedGame game = random_game(chess_rules(), 0, 300);
  {
    GameWriter writer(path_, chess_rules(), warn_);
    for (size_t number = 0; writer.bytes_written() < 600'000; ++number) {
      game.plies.front().score = Score(number);
      writer.add(game);
    }
    writer.flush();
    game.plies.back().move = Move::kNull;
    writer.add(game);
    writer.flush();
  }
  std::string outputs[2];
  for (const int run : {0, 1}) {
    const ExportSummary done = export_positions(
        {&path_, 1}, {.format = ExportFormat::kBinary, .filter = false, .threads = 1 + 2 * run},
        [&](std::string_view bytes) { outputs[run] += bytes; }, warn_);
    EXPECT_EQ(done.damaged, 1);
    EXPECT_EQ(outputs[run].size(), 32 * done.games * game.plies.size());
  }
  EXPECT_TRUE(outputs[0] == outputs[1]);
  EXPECT_THROW(export_to_file({&path_, 1}, {}, path_, warn_), InputError);
}

}  // namespace
}  // namespace foxhound
