#include <set>
#include <sstream>

#include "engine/core/text.hpp"
#include "engine/games/go/notation.hpp"
#include "engine/mcts/playout_device.hpp"
#include "engine/search/root/parallel_search.hpp"
#include "eval/registry/catalog.hpp"
#include "tests/support/playouts.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/shared_data.hpp"

namespace foxhound::go {
namespace {

std::set<std::string> point_names(Stones set) {
  std::set<std::string> names;
  while (set.any()) names.insert(point_name(take_first_point(set)));
  return names;
}

std::set<std::string> word_set(const std::string& text) {
  const std::vector<std::string_view> words = split_words(text);
  return {words.begin(), words.end()};
}

// Rows from the top, with X for Black.
Position drawn(const std::vector<std::string>& rows, Side side) {
  const int size = static_cast<int>(rows.size());
  const auto stones = [&](char letter) {
    return Stones::by_rows([&](int y) {
      uint32_t row = 0;
      for (int x = 0; y < size && x < size; ++x)
        row |= rows[size - 1 - y][x] == letter ? 1U << x : 0;
      return row;
    });
  };
  return {size, stones('X'), stones('O'), side};
}

SearchReport tree_report(const GameRecord& game, int64_t playouts, int threads = 1) {
  ParallelSearch search(find_game("go9"), {});
  search.set_threads(threads);
  SearchLimits limits;
  limits.nodes = playouts;
  limits.lines = kMaxMoves;
  return search.run(game, limits, {}, nullptr, nullptr);
}

TEST(Go, RecordedGamesHaveTheirLegalMovesCapturesAndStones) {
  REQUIRE_SHARED_DATA();
  const std::vector<std::string> games = testing::shared_lines("data/go/random_games.txt");
  ASSERT_EQ(games.size(), 40U);
  for (const std::string& game : games) {
    std::vector<std::string> fields(7);
    std::istringstream line(game);
    for (std::string& field : fields) std::getline(line, field, ';');
    Position position(std::stoi(fields[0]));
    std::istringstream counts(fields[2]);
    int captured[2] = {};
    for (const std::string_view move : split_words(fields[1])) {
      const Side mover = position.side();
      position = position.resumed_by(mover);
      int expected = -1;
      counts >> expected;
      ASSERT_EQ(count_moves(position) - 1, expected) << game;
      const Stones before = position.stones_of(~mover);
      position.play(parse_legal_move(position, move));
      captured[index(mover)] += (before - position.stones_of(~mover)).count();
    }
    EXPECT_EQ(captured[0], std::stoi(fields[3]));
    EXPECT_EQ(captured[1], std::stoi(fields[4]));
    EXPECT_EQ(point_names(position.stones_of(kBlack)), word_set(fields[5]));
    EXPECT_EQ(point_names(position.stones_of(kWhite)), word_set(fields[6]));
  }
}

TEST(Go, AnIllegalMoveIsRefusedWithItsReason) {
  for (const auto& [moves, reason] : {std::pair{"E5 e5", "taken"},
                                      {"A2 pass B1 A1", "suicide"},
                                      {"A2 B2 B1 C1 E5 A1 B1", "ko"},
                                      {"pass pass E5", "two passes"},
                                      {"I5", "A1 to J9"},
                                      {"A10", "A1 to J9"}})
    EXPECT_TRUE(testing::is_refused(reason, [text = moves] { position_after(9, text); })) << moves;
}

TEST(Go, AreaCountsStonesAndWhatTheyAloneSurround) {
  const Position position = drawn({".X.O.", ".X.O.", ".XXO.", ".X.O.", ".X.O."}, kBlack);
  EXPECT_EQ(position.goban().area_lead(), 1);
  EXPECT_EQ(position.lead_halves(), 2 - kUsualKomiHalves);
}

TEST(Go, StonesWithNoRoomForEyesAreDead) {
  const Position position =
      drawn({"...XO..", ".O.XO..", "...XO..", "XXXXOOO", "...XO..", "...XO.X", "...XO.."}, kBlack);
  EXPECT_EQ(point_names(dead_stones(position)), word_set("B6 G2"));
}

TEST(GoSearch, ItKillsAtTheVitalPointOnAnyNumberOfThreads) {
  const Position position =
      drawn({"O...OX.", "OOOOOXX", "XXXXXX.", "XXXXXXX", "OOOOOOO", "O.O.O.O", "OOOOOOO"}, kBlack)
          .with_komi(-2);
  const GameRecord game(find_game("go9").rules(), PackedState::of(position));
  for (const int threads : {1, 3}) {
    const SearchLine best = tree_report(game, 400, threads).lines.front();
    EXPECT_EQ(point_name(point_of(best.moves.front())), "C7");
    EXPECT_GT(points(best.score), 200);
  }
}

TEST(GoSearch, ItNeverBringsBackAnEarlierBoard) {
  GameRecord game(find_game("go9").rules(), PackedState::of(Position(2)));
  Random random(1);
  std::set<uint64_t> boards{Position(2).board_key()};
  int avoided = 0;
  for (int ply = 0; ply < 60; ++ply) {
    const auto position = game.state().as<Position>();
    const SearchReport report = tree_report(game, 10);
    avoided += count_moves(position) - static_cast<int>(report.lines.size());
    for (const SearchLine& line : report.lines)
      EXPECT_TRUE(line.moves[0] == kPass ||
                  !boards.contains(after(position, line.moves[0]).board_key()));
    const Position next = after(position, report.lines[random.below(report.lines.size())].moves[0]);
    game.jump_to(PackedState::of(next.resumed_by(next.side())));
    boards.insert(next.board_key());
  }
  EXPECT_GT(avoided, 0);
}

TEST(GoSearch, ANodeLimitIsExactAndTheLinesAreLegal) {
  Random random(2);
  for (int plies = 0; plies < 100; plies += 20) {
    const GameRecord game =
        testing::play_randomly(GameRecord(find_game("go9").rules()), plies, random);
    if (game.outcome()) continue;
    const SearchReport report = tree_report(game, 100);
    EXPECT_EQ(report.nodes, 100U);
    for (const SearchLine& line : report.lines)
      EXPECT_EQ(game.playable_part(line.moves), line.moves);
    EXPECT_EQ(tree_report(game, 100).lines[0].moves, report.lines[0].moves);
  }
}

}  // namespace
}  // namespace foxhound::go
