#include <set>

#include "engine/search/jobs/cpu_runner.hpp"
#include "engine/solve/fox_table.hpp"
#include "tests/support/each_game.hpp"
#include "tests/support/playouts.hpp"
#include "tests/support/searching.hpp"

namespace foxhound {
namespace {

using testing::game_at;
using testing::run_search;
using testing::to_depth;

GameRecord after_line(GameRecord record, std::span<const Move> line) {
  for (const Move move : line) {
    if (!record.rules().is_legal(record.state(), move)) {
      ADD_FAILURE() << "illegal move in " << record.rules().format_position(record.state());
      break;
    }
    record.play(move);
  }
  return record;
}

void expect_whole_win(const GameRecord& record, const SearchLine& line) {
  const int length = static_cast<int>(line.moves.size());
  const std::optional<Outcome> outcome = after_line(record, line.moves).outcome();
  ASSERT_TRUE(outcome);
  EXPECT_EQ(line.score, length % 2 == 0 ? score_of(*outcome, length) : -score_of(*outcome, length));
}

class Searches : public testing::EachGame {
 protected:
  static std::vector<GameRecord> unfinished_games(int count, uint64_t seed) {
    std::vector<GameRecord> records = testing::random_games(rules(), count, seed);
    std::erase_if(records, [](const GameRecord& record) { return record.outcome().has_value(); });
    EXPECT_GT(std::ssize(records), count / 4);
    return records;
  }

  // The greatest depth that the reference can search quickly.
  static int affordable_depth(const GameRecord& record) {
    const size_t width = std::max<size_t>(rules().legal_moves(record.state()).size(),
                                          rules().legal_moves(rules().start()).size());
    return width <= 8 ? (game().search_style().prunes ? 4 : 6) : width <= 20 ? 3 : 2;
  }

  void expect_reference_values(JobKind kind) {
    const auto runner = open_cpu_runner(game(), {profile_}, 1);
    const auto evaluate = [&](const PackedState& state) {
      return game().evaluate(state, profile_);
    };
    for (const GameRecord& record : testing::random_games(rules(), 24, 1)) {
      SCOPED_TRACE(rules().format_position(record.state()));
      const int depth = kind == JobKind::kStatic ? 0 : affordable_depth(record);
      Job job = testing::job_for(record, kind, depth);
      job.selectivity.pruning = false;
      const JobResult result = testing::run_jobs(*runner, {job}).front();
      const testing::ReferenceValue expected =
          testing::reference_minimax(rules(), job.state, job.drawing_keys, depth, evaluate);
      EXPECT_EQ(result.score, expected.score);
      if (kind != JobKind::kSelective) {
        EXPECT_EQ(result.nodes, expected.nodes);
      }
      if (expected.nodes == 1) continue;
      ASSERT_FALSE(result.moves().empty());
      const GameRecord child = after_line(record, result.moves().first(1));
      EXPECT_EQ(-testing::reference_minimax(rules(), child.state(), job.drawing_keys, depth - 1,
                                            evaluate, 1)
                     .score,
                expected.score);
    }
  }

  Profile profile_ = load_profile(game(), "none");
  ParallelSearch search_{game(), profile_};
};

TEST_P(Searches, AStaticJobGivesTheEvaluation) { expect_reference_values(JobKind::kStatic); }

TEST_P(Searches, AMinimaxJobGivesTheReferencesValueAndNodes) {
  expect_reference_values(JobKind::kMinimax);
}

TEST_P(Searches, WithoutPruningThePvsGivesTheMinimaxValue) {
  expect_reference_values(JobKind::kSelective);
}

TEST_P(Searches, APrunedSearchsWinsAndLossesAreReal) {
  int checked = 0;
  for (const GameRecord& record : unfinished_games(60, 5)) {
    SCOPED_TRACE(rules().format_position(record.state()));
    const Score score = run_search(search_, record, to_depth(4)).lines[0].score;
    if (!is_decisive(score) || plies_to_end(score) > affordable_depth(record)) continue;
    const Score value = testing::reference_minimax(rules(), record.state(), record.drawing_keys(),
                                                   plies_to_end(score),
                                                   [](const PackedState&) { return Score::kDraw; })
                            .score;
    EXPECT_TRUE(is_win(score) ? value >= score : value <= score);
    ++checked;
  }
  if (checked == 0) GTEST_SKIP() << "random games of it are seldom near their end";
}

TEST_P(Searches, AreReproducibleAfterClear) {
  const std::vector<GameRecord> records = unfinished_games(8, 2);
  const auto search_all = [&] {
    std::vector<std::tuple<uint64_t, Score, std::vector<Move>>> results;
    for (const GameRecord& record : records) {
      const SearchReport report = run_search(search_, record, to_depth(8));
      results.emplace_back(report.nodes, report.lines[0].score, report.lines[0].moves);
    }
    return results;
  };
  const auto first = search_all();
  EXPECT_NE(search_all(), first) << "the table and history should carry over";
  search_.clear();
  EXPECT_EQ(search_all(), first);
}

TEST_P(Searches, MultiPvGivesDistinctMovesBestFirstOnAnyNumberOfThreads) {
  for (const int threads : {1, 3}) {
    ASSERT_TRUE(search_.set_threads(threads));
    for (const GameRecord& record : unfinished_games(10, 3)) {
      SCOPED_TRACE(rules().format_position(record.state()));
      SearchLimits limits = to_depth(5);
      limits.lines = 4;
      const SearchReport report = run_search(search_, record, limits);
      std::set<Move> first_moves;
      for (const SearchLine& line : report.lines) {
        ASSERT_FALSE(line.moves.empty());
        first_moves.insert(line.moves[0]);
        EXPECT_EQ(record.playable_part(line.moves), line.moves);
      }
      EXPECT_EQ(first_moves.size(), report.lines.size());
      EXPECT_EQ(first_moves.size(),
                std::min<size_t>(4, rules().legal_moves(record.state()).size()));
      EXPECT_TRUE(std::ranges::is_sorted(report.lines, std::greater{}, &SearchLine::score));
    }
  }
}

TEST_P(Searches, ChooseOnlyAmongTheRootMoves) {
  Random random(4);
  for (const GameRecord& record : unfinished_games(16, 4)) {
    const std::vector<Move> moves = rules().legal_moves(record.state());
    SearchLimits limits = to_depth(5);
    const Move best = run_search(search_, record, limits).lines[0].moves.at(0);
    limits.root_moves = {moves[random.below(moves.size())]};
    if (moves.back() != best && moves.back() != limits.root_moves[0])
      limits.root_moves.push_back(moves.back());
    const Move chosen = run_search(search_, record, limits).lines[0].moves.at(0);
    EXPECT_EQ(std::ranges::count(limits.root_moves, chosen), 1);
  }
}

TEST_P(Searches, StopAtTheNodeLimitWithALegalMove) {
  const GameRecord start(rules());
  for (const int64_t nodes : {-1, 0, 1, 1000, 4321, 20'000}) {
    SearchLimits limits;
    limits.nodes = nodes;
    search_.clear();
    const SearchReport report = run_search(search_, start, limits);
    EXPECT_TRUE(rules().is_legal(start.state(), report.lines[0].moves.at(0)));
    // The first depth always finishes.
    EXPECT_LE(static_cast<int64_t>(report.nodes), std::max<int64_t>(nodes, 1000));
    EXPECT_GE(static_cast<int64_t>(report.nodes), nodes);
  }
}

RUN_FOR_EACH_SEARCHED_GAME(Searches);

class ChessSearch : public ::testing::Test {
 protected:
  SearchLine best_line(const GameRecord& record, int depth) {
    search_.clear();
    return run_search(search_, record, to_depth(depth)).lines[0];
  }

  const GameModule& game_ = find_game("chess");
  const Rules& rules_ = game_.rules();
  ParallelSearch search_{game_, load_profile(game_, "none")};
};

TEST_F(ChessSearch, FindsMatesWithWholeLinesOnAnyNumberOfThreads) {
  const std::pair<const char*, Score> mates[] = {
      {"R5k1/5ppp/8/8/8/8/8/4K3 b", loss_in(0)},
      {"6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", win_in(1)},
      {"kbK5/pp6/RP6/8/8/8/8/8 b", loss_in(2)},
      {"8/5P1k/5K2/8/8/8/8/8 w", win_in(3)},  // By promoting to a rook.
      {"r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq", win_in(5)},
      {"r5k1/5Npp/8/8/2Q5/8/8/6K1 w", win_in(5)},  // By giving up the queen.
  };
  for (const int threads : {1, 3}) {
    ASSERT_TRUE(search_.set_threads(threads));
    for (const auto& [fen, score] : mates) {
      SCOPED_TRACE(fen);
      // Pruning decides at which depth a mate shows.
      SearchLimits limits = to_depth(30);
      limits.mate = magnitude(moves_to_end(score));
      search_.clear();
      const SearchLine line = run_search(search_, game_at(rules_, fen), limits).lines[0];
      EXPECT_EQ(line.score, score);
      expect_whole_win(game_at(rules_, fen), line);
    }
  }
}

TEST_F(ChessSearch, ASideFarAheadStillSeesShortMates) {
  const std::pair<const char*, int> mates[] = {
      {"r2nQ3/pb1pb3/RP1k2nR/4pp2/1P2P1P1/2pP1NB1/2P5/1N2KB2 w - - 3 30", 2},
      {"rn3bnr/2pk1p2/p7/Np1p1bBp/P4NP1/2Pp4/1P2P1QP/1RK2B1R w - - 5 27", 3},
      {"1r2k3/3p4/ppN4p/1Bp1pnP1/8/P1NP4/1B1P1Q2/1R1K3R w - - 0 31", 3},
      {"1rbqk3/pp1r4/2p5/2nnb2p/2PP4/P4p1B/4pP1P/RNB1K1R1 b - - 0 28", 3},
  };
  ParallelSearch search(game_, game_.default_profile());
  for (const auto& [fen, moves] : mates) {
    SearchLimits limits;
    limits.nodes = 200'000;
    limits.mate = moves;
    search.clear();
    EXPECT_EQ(run_search(search, game_at(rules_, fen), limits).lines[0].score,
              win_in(2 * moves - 1))
        << fen;
  }
}

TEST_F(ChessSearch, ScoresKnownDrawsAsDrawsWithoutTables) {
  ParallelSearch search(game_, game_.default_profile());
  for (const char* fen :
       {"k7/8/8/P7/8/4B3/8/3K4 w", "8/8/8/4k3/8/8/2N5/2NK4 w", "8/8/3kn3/8/8/3K4/8/R7 w"}) {
    SearchLimits limits;
    limits.nodes = 100'000;
    search.clear();
    EXPECT_LT(magnitude(points(run_search(search, game_at(rules_, fen), limits).lines[0].score)),
              150)
        << fen;
  }
}

// Only passing would save the defender, so a null move that is trusted hides each win.
TEST_F(ChessSearch, SeesZugzwang) {
  const GameRecord morphy = game_at(rules_, "kbK5/pp6/1P6/8/8/8/8/R7 w");
  EXPECT_EQ(best_line(morphy, 20).score, win_in(3));
  const GameRecord trebuchet = game_at(rules_, "8/8/8/3pK3/2kP4/8/8/8 w");
  EXPECT_LT(best_line(trebuchet, 18).score, Score(-150));
}

TEST_F(ChessSearch, PruningSavesMostNodesAndCostsLittle) {
  constexpr int kDepth = 5;
  uint64_t pruned_nodes = 0;
  uint64_t full_nodes = 0;
  int loss = 0;
  int count = 0;
  for (const GameRecord& record : testing::random_games(rules_, 24, 7)) {
    if (record.outcome()) continue;
    const auto search = [&](const SearchLimits& limits) {
      search_.clear();
      return run_search(search_, record, limits);
    };
    SearchLimits full = to_depth(kDepth);
    full.pruning = false;
    full_nodes += search(full).nodes;
    const SearchReport pruned = search(to_depth(kDepth));
    pruned_nodes += pruned.nodes;
    SearchLimits judge = to_depth(2 * kDepth);
    const Score best = search(judge).lines[0].score;
    judge.root_moves = {pruned.lines[0].moves[0]};
    loss += clamped(best - search(judge).lines[0].score, 0, 200);
    ++count;
  }
  EXPECT_LT(pruned_nodes * 8, full_nodes);
  EXPECT_LT(loss / count, 50);
}

TEST_F(ChessSearch, ALostSideTakesTheRepetitionThatTheGameOffers) {
  const GameRecord record = game_at(rules_, "7k/8/8/8/8/q7/8/7K b",
                                    {"h8g8", "h1g1", "g8h8", "g1h1", "h8g8", "h1g1", "g8h8"});
  const SearchLine line = best_line(record, 6);
  EXPECT_EQ(line.score, Score::kDraw);
  EXPECT_EQ(record.format_line(line.moves, {}), std::vector<std::string>{"g1h1"});
  EXPECT_LT(best_line(GameRecord(rules_, record.state()), 6).score, Score(-200));
  EXPECT_LT(best_line(game_at(rules_, "7k/8/8/8/8/q7/8/7K b", {"h8g8", "h1g1", "g8h8"}), 6).score,
            Score(-200))
      << "a second occurrence is no draw";
}

TEST_F(ChessSearch, SeesPerpetualCheckAndTheFiftyMoveRule) {
  EXPECT_EQ(best_line(game_at(rules_, "6k1/6p1/8/7Q/8/8/qr6/7K w"), 10).score, Score::kDraw);
  EXPECT_EQ(best_line(game_at(rules_, "8/8/4k3/8/8/8/8/QK6 w - - 97 80"), 8).score, Score::kDraw);
}

TEST(FoxAndHounds, TheSearchGivesTheDistancesOfRetrogradeAnalysis) {
  constexpr int kLongest = 16;
  const GameModule& game = find_game("fox-and-hounds");
  const auto& table = fox_and_hounds::RetrogradeTable::with_hounds(4);
  ParallelSearch search(game, game.default_profile());
  int checked = 0;
  for (const GameRecord& record : testing::random_games(game.rules(), 200, 1)) {
    SCOPED_TRACE(game.rules().format_position(record.state()));
    const Score value = table.score(record.state().as<fox_and_hounds::Position>());
    const int distance = plies_to_end(value);
    EXPECT_EQ(record.outcome().has_value(), distance == 0);
    if (distance > kLongest) continue;
    const SearchLine line = run_search(search, record, to_depth(distance + 1)).lines[0];
    EXPECT_EQ(line.score, value);
    expect_whole_win(record, line);
    ++checked;
  }
  EXPECT_GE(checked, 100);
}

}  // namespace
}  // namespace foxhound
