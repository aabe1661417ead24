#include <set>

#include "engine/core/text.hpp"
#include "engine/games/go/notation.hpp"
#include "engine/mcts/scoring.hpp"
#include "engine/search/root/parallel_search.hpp"
#include "eval/registry/catalog.hpp"
#include "tests/support/playouts.hpp"
#include "tests/support/refusal.hpp"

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

// The rules restated, on a text with a row of . X and O for each y.
struct PlainBoard {
  int size;
  std::string cells = std::string(static_cast<size_t>(size) * size, '.');

  void remove_if_surrounded(int start) {
    std::vector<int> chain{start};
    for (size_t next = 0; next < chain.size(); ++next) {
      for (const int cell : neighbours(chain[next])) {
        if (cells[cell] == '.') return;
        if (cells[cell] == cells[start] && std::ranges::count(chain, cell) == 0)
          chain.push_back(cell);
      }
    }
    for (const int cell : chain) cells[cell] = '.';
  }

  std::vector<int> neighbours(int cell) const {
    std::vector<int> found;
    for (const int other : {cell - size, cell - 1, cell + 1, cell + size}) {
      const bool is_in_line = other / size == cell / size || other % size == cell % size;
      if (other >= 0 && other < size * size && is_in_line) found.push_back(other);
    }
    return found;
  }

  PlainBoard with(int cell, char stone) const {
    PlainBoard next = *this;
    next.cells[cell] = stone;
    for (const int other : neighbours(cell)) {
      if (next.cells[other] == 'X' + 'O' - stone) next.remove_if_surrounded(other);
    }
    next.remove_if_surrounded(cell);
    return next;
  }

  std::set<std::string> names_of(char stone) const {
    std::set<std::string> names;
    for (int cell = 0; cell < size * size; ++cell) {
      if (cells[cell] == stone) names.insert(point_name(point_at(cell % size, cell / size)));
    }
    return names;
  }
};

TEST(Go, RandomGamesHaveTheMovesAndCapturesOfThePlainRules) {
  Random random(1);
  int kos = 0;
  for (const int size : {3, 4, 5, 5, 5, 7, 7, 9, 9, 13, 19}) {
    Position position(size);
    PlainBoard board{size};
    std::string earlier;
    for (int ply = 0; ply < 450; ++ply) {
      const char stone = "XO"[ply % 2];
      std::vector<int> legal;
      for (int cell = 0; cell < size * size; ++cell) {
        const std::string next = board.cells[cell] == '.' ? board.with(cell, stone).cells : "";
        const bool may_stand = !next.empty() && next[cell] == stone;
        kos += may_stand && next == earlier ? 1 : 0;
        if (may_stand && next != earlier) legal.push_back(cell);
      }
      ASSERT_EQ(count_moves(position) - 1, std::ssize(legal)) << board.cells;
      if (legal.empty()) break;
      const int cell = legal[random.below(legal.size())];
      position.play(parse_legal_move(position, point_name(point_at(cell % size, cell / size))));
      earlier = std::exchange(board, board.with(cell, stone)).cells;
    }
    EXPECT_EQ(point_names(position.stones_of(kBlack)), board.names_of('X'));
    EXPECT_EQ(point_names(position.stones_of(kWhite)), board.names_of('O'));
  }
  EXPECT_GT(kos, 10);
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
  EXPECT_EQ(point_names(stone_status(position).dead), word_set("B6 G2"));
}

// Black's group has only the space in the top row.
Position with_top_rows(const std::string& first, const std::string& second) {
  return drawn({first, second, "OOOOOOOOO", ".O.O.O.O.", "OOOOOOOOO", "XXXXXXXXX", ".X.X.X.X.",
                "XXXXXXXXX", ".X.X.X.X."},
               kBlack);
}

TEST(Go, StonesThatCanOnlyMakeALivingShapeAreInSeki) {
  const StoneStatus status = stone_status(with_top_rows("OX.OOO.XO", "OXXXXXXXO"));
  EXPECT_FALSE(status.dead.any());
  EXPECT_EQ(point_names(status.seki), word_set("D9 E9 F9 B9 H9 B8 C8 D8 E8 F8 G8 H8"));
}

TEST(Go, StonesThatCanMakeANakadeKill) {
  const StoneStatus status = stone_status(with_top_rows("OX.OO.XOO", "OXXXXXXOO"));
  EXPECT_EQ(point_names(status.dead), word_set("B9 G9 B8 C8 D8 E8 F8 G8"));
  EXPECT_FALSE(status.seki.any());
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
