// How a `go` aims a team and takes over its lines, with a mock in the device's place.
#include <gtest/gtest.h>

#include <utility>

#include "engine/search/offload/card_share.hpp"
#include "engine/search/offload/offload.hpp"
#include "engine/search/root/parallel_search.hpp"
#include "eval/registry/catalog.hpp"
#include "tests/support/playouts.hpp"
#include "tests/support/searching.hpp"

namespace foxhound {
namespace {

// Records what it is sent. With `answers`, its team at once completes each job with the first
// move that the job allows.
class MockTeam final : public Offload {
 public:
  MockTeam(const GameRecord& game, bool answers) : game_(game), answers_(answers) {}

  Plan begin(const PackedState& /*root*/) override { return {4}; }
  void end() override { is_waiting_ = false; }
  void pump() override {}
  bool try_submit(const Job& job) override {
    jobs.push_back(job);
    is_waiting_ = answers_;
    return true;
  }
  bool try_collect(JobResult& result) override {
    if (!std::exchange(is_waiting_, false)) return false;
    result = {jobs.back().id, 1, score, jobs.back().depth, Bound::kExact, true, 1, {}};
    result.line[0] = allowed_by(jobs.back()).front();
    return true;
  }
  void send_progress(Progress sent) override { progress.push_back(sent); }
  void send_entry(KeyedEntry /*entry*/) override {}
  size_t receive_entries(std::span<KeyedEntry> /*entries*/) override { return 0; }
  uint64_t nodes() const override { return 0; }

  std::vector<Move> allowed_by(const Job& job) const {
    return job.root_moves.count == 0 ? game_.rules().legal_moves(game_.state())
                                     : job.root_moves.allowed_in(game_.rules(), game_.state());
  }

  Score score{777};
  std::vector<Job> jobs;
  std::vector<Progress> progress;

 private:
  const GameRecord& game_;
  bool answers_;
  bool is_waiting_ = false;
};

class TeamLink : public ::testing::Test {
 protected:
  SearchReport search(const GameRecord& game, const SearchLimits& limits, MockTeam& team) {
    return ParallelSearch(chess_, {}).run(game, limits, SearchSignals{}, &team, {});
  }

  const GameModule& chess_ = find_game("chess");
  const GameRecord crowded_ = testing::game_at(
      chess_.rules(), "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1");
};

TEST_F(TeamLink, ASlowTeamHearsOfEachDepthThatTheCpuCompletes) {
  MockTeam team(crowded_, false);
  const SearchReport report = search(crowded_, testing::to_depth(8), team);
  ASSERT_EQ(team.jobs.size(), 1);
  EXPECT_EQ(report.lines[0].depth, Depth(8));
  ASSERT_FALSE(team.progress.empty());
  EXPECT_EQ(team.progress.back().depth, Depth(7));
  EXPECT_TRUE(chess_.rules().is_legal(crowded_.state(), team.progress.back().move));
}

TEST_F(TeamLink, TheTeamSearchesExactlyTheSearchmoves) {
  const std::vector<Move> legal = chess_.rules().legal_moves(crowded_.state());
  for (const size_t count : {size_t{1}, size_t{30}, size_t{31}, legal.size() - 1}) {
    MockTeam team(crowded_, true);
    SearchLimits limits = testing::to_depth(30);
    limits.root_moves.assign(legal.end() - count, legal.end());
    const SearchLine line = search(crowded_, limits, team).lines[0];
    EXPECT_EQ(team.allowed_by(team.jobs.at(0)), limits.root_moves);
    EXPECT_EQ(line.depth, Depth(30));
    EXPECT_EQ(line.moves[0], limits.root_moves[0]);
  }
}

TEST_F(TeamLink, EachOfSeveralLinesGetsTheTeamWithoutTheBetterMoves) {
  MockTeam team(crowded_, true);
  SearchLimits limits = testing::to_depth(30);
  limits.lines = 3;
  const SearchReport report = search(crowded_, limits, team);
  const std::vector<Move> legal = chess_.rules().legal_moves(crowded_.state());
  ASSERT_EQ(report.lines.size(), 3);
  for (size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(report.lines[i].depth, Depth(30));
    EXPECT_EQ(report.lines[i].moves[0], legal[i]);
  }
}

TEST_F(TeamLink, AMateIsNotTakenOverWithoutItsLine) {
  MockTeam team(crowded_, true);
  team.score = win_in(5);
  EXPECT_FALSE(is_decisive(search(crowded_, testing::to_depth(6), team).lines[0].score));
}

TEST_F(TeamLink, OldEntriesDoNotSettleTheTeamsLineOnceARepetitionThreatens) {
  const GameRecord repeated =
      testing::game_at(chess_.rules(), "7k/8/8/8/8/p7/P7/K5N1 w - - 0 1",
                       {"g1f3", "h8g8", "f3g1", "g8h8", "g1f3", "h8g8", "f3g1"});
  for (const GameRecord* game : {&crowded_, &repeated}) {
    MockTeam team(*game, false);
    search(*game, testing::to_depth(6), team);
    EXPECT_EQ(team.jobs.at(0).selectivity.table_settles_pv, game == &crowded_);
  }
}

// A search of 60 ms, in which the card works for the first `turn` ms of every 12.
void watch_turns(CardShare& card, int turn) {
  Clock::time_point now{};
  card.begin_search(now);
  uint64_t nodes = 0;
  for (int look = 0; look < 300; ++look) {
    // A working card's count does not change at every look.
    if (look % 60 < 5 * turn && look % 2 == 0) ++nodes;
    card.note(nodes, now += std::chrono::microseconds(200));
  }
}

TEST(CardShare, FollowsTheTimeThatTheCardWorks) {
  CardShare card;
  for (const int turn : {12, 2, 6, 9, 12}) {
    for (int search = 0; search < 3; ++search) watch_turns(card, turn);
    EXPECT_NEAR(card.share(), turn / 12.0, 0.05);
  }
}

TEST(CardShare, ASharedCardIsLeftOutOfShortSearchesAndTriedAgainLater) {
  constexpr Milliseconds kLeast{10};
  CardShare card;
  EXPECT_FALSE(card.repays(Milliseconds(9), kLeast));
  EXPECT_TRUE(card.repays(Milliseconds(10), kLeast));
  watch_turns(card, 2);
  EXPECT_TRUE(card.repays(Milliseconds(1000), kLeast));
  int sat_out = 0;
  while (sat_out < 1000 && !card.repays(Milliseconds(20), kLeast)) ++sat_out;
  EXPECT_GT(sat_out, 30);
  EXPECT_LT(sat_out, 200);
}

}  // namespace
}  // namespace foxhound
