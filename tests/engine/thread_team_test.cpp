#include "engine/search/root/thread_team.hpp"

#include "engine/search/root/search_thread.hpp"
#include "engine/search/root/team_history.hpp"
#include "tests/support/each_game.hpp"
#include "tests/support/playouts.hpp"

namespace foxhound {
namespace {

class ThreadTeamRounds : public ::testing::Test {
 protected:
  static constexpr Move kFirst{1};
  static constexpr Move kRival{2};

  ThreadTeamRounds() { stack_->reset<OneLane>(kMaxPly); }

  static SearchLine line_at(int depth) {
    return {Score(20), Bound::kExact, Depth(depth), {kFirst}};
  }

  void aim_at(int depth, bool stops_there) {
    team_.aim({}, Depth(depth), stops_there, line_at(depth - 1), *stack_);
  }

  std::optional<ThreadTeam::Round> join() { return team_.join(*stack_, root_moves_); }
  const Frame& root() const { return stack_->at(0).frame; }

  void find(Move move, Score score) {
    stack_->lines[0][0] = move;
    stack_->at(0).line_length = 1;
    stack_->line_score = stack_->cursor.value = score;
  }

  void finish(ThreadTeam::Round round, Move move, Score score) {
    find(move, score);
    team_.finish(round, *stack_);
  }

  Tunables tunables_;
  ThreadTeam team_{2, Depth(9), true, Tuned(&tunables_)};
  std::unique_ptr<CpuStack> stack_ = std::make_unique<CpuStack>();
  std::vector<Move> root_moves_;
};

TEST_F(ThreadTeamRounds, TheFirstToFinishMovesAllOn) {
  EXPECT_FALSE(join());
  aim_at(6, false);
  const auto round = join().value();
  finish(round, kFirst, Score(21));
  finish(round, kRival, Score(22));
  EXPECT_FALSE(team_.is_on(round));
  EXPECT_EQ(team_.completed(Depth(6)).value().moves, std::vector{kFirst});
  EXPECT_FALSE(team_.completed(Depth(7)));

  const auto next = join().value();
  EXPECT_EQ(root().depth, Depth(7));
  aim_at(7, false);
  EXPECT_TRUE(team_.is_on(next)) << "the work in hand should go on";
}

TEST_F(ThreadTeamRounds, AllRetryAMoveThatFailedHigh) {
  aim_at(6, false);
  const auto round = join().value();
  finish(round, kRival, Score(90));
  EXPECT_FALSE(team_.completed(Depth(6)));
  ASSERT_TRUE(join());
  EXPECT_EQ(stack_->first_root_move, kRival);
  EXPECT_GT(root().window.beta, Score(90));

  find(kFirst, Score(23));
  EXPECT_EQ(team_.unfinished(round, *stack_).moves, std::vector{kRival}) << "that round is over";
}

TEST_F(ThreadTeamRounds, OnlyADeeperLineIsAdopted) {
  aim_at(6, false);
  team_.adopt(line_at(7), *stack_);
  const auto round = join().value();
  EXPECT_EQ(root().depth, Depth(8));
  team_.adopt(line_at(7), *stack_);
  EXPECT_TRUE(team_.is_on(round));
  team_.adopt(line_at(9), *stack_);
  EXPECT_FALSE(join()) << "that was the last depth";
}

TEST_F(ThreadTeamRounds, OneOfSeveralLinesStopsAtItsDepth) {
  aim_at(6, true);
  finish(join().value(), kFirst, Score(21));
  EXPECT_FALSE(join());
  team_.aim(std::array{kRival}, Depth(6), true, {}, *stack_);
  EXPECT_FALSE(team_.completed(Depth(6)));
  ASSERT_TRUE(join());
  EXPECT_EQ(root_moves_, std::vector{kRival});
}

TEST_F(ThreadTeamRounds, AMainThreadThatHadNoTurnGetsTheLineAndAShare) {
  const GameModule& chess = find_game("chess");
  const GameRecord start(chess.rules());
  const std::vector<Move> moves = chess.rules().legal_moves(start.state());
  TeamHistory history;
  Table table(1 << 16);
  const RootRanking ranking;
  SearchThread thread(chess, Profile{}, history.of(0));
  thread.begin(start, moves, false, table, nullptr, Depth::kMax);
  thread.enlist(team_, 0);
  thread.set_tablebase(ranking, nullptr, {});
  team_.aim({}, Depth(1), false, {}, *stack_);
  finish(join().value(), moves[3], Score(5));

  ASSERT_TRUE(thread.search_depth(Depth(1), 1, [] { return 0; }));
  EXPECT_EQ(thread.lines().at(0).moves, std::vector{moves[3]});
  EXPECT_EQ(thread.share_of_nodes(moves[3]), 0);
}

TEST(TeamHistory, ThreadsShareAllButTheirOwnCounters) {
  TeamHistory group;
  const auto continuation = [](History history) {
    return history.counters() + history.row_start(History::kOnePlyUp, 0, [](int) { return 7; });
  };
  for (uint32_t thread = 1; thread < TeamHistory::kThreads; ++thread) {
    const History history = group.of(thread);
    EXPECT_EQ(history.counters() + History::kOwnCounters, group.of(thread - 1).counters());
    EXPECT_EQ(continuation(history), continuation(group.of(0)));
    EXPECT_EQ(&history.correction(2, Side{}, 9), &group.of(0).correction(2, Side{}, 9));
  }
}

// Members take turns of a few nodes from a seed, as real threads seldom meet in a small tree.
class InterleavedTeam : public testing::EachGame {
 protected:
  struct Member {
    std::unique_ptr<Worker> worker;
    std::unique_ptr<CpuStack> stack = std::make_unique<CpuStack>();
    WorkerLinks links{};
    std::optional<ThreadTeam::Round> round{};
  };

  static void take_turn(Member& member, ThreadTeam& team, int nodes) {
    if (!member.round || !team.is_on(*member.round)) {
      release_claims<OneLane>(*member.stack, 0,
                              [&](Claim claim) { team.claims()->release(claim); });
      std::vector<Move> all_moves;
      member.round = team.join(*member.stack, all_moves);
    }
    if (member.worker->run_pvs(*member.stack, member.links, nodes))
      team.finish(member.round.value(), *member.stack);
  }

  // Also gives the nodes of all members.
  std::pair<Score, uint64_t> search(const GameRecord& record, Depth depth, size_t size,
                                    bool claims) {
    Table table(1 << 16);
    std::vector<int16_t> counters(History::counters_for(1024));
    const Tuned tuned(&profile_.tunables);
    ThreadTeam team(size, depth, false, tuned);
    std::vector<Member> members;
    for (uint32_t i = 0; i < size; ++i) {
      Member& member = members.emplace_back(Member{game().make_worker(profile_)});
      member.worker->load(record.state());
      member.stack->reset<OneLane>(kMaxPly);
      member.stack->drawing_keys = record.drawing_keys();
      member.links.table = &table;
      member.links.history = History(counters.data(), 1024);
      member.links.tuned = tuned;
      member.links.selectivity.pruning = false;
      member.links.claims = claims ? team.claims() : nullptr;
      member.links.member = i;
    }
    team.aim({}, depth, true, {}, *std::make_unique<CpuStack>());
    while (!team.completed(depth)) take_turn(members[random_.below(size)], team, 4);
    uint64_t nodes = 0;
    for (const Member& member : members) nodes += member.links.nodes;
    return {team.completed(depth).value().score, nodes};
  }

  Profile profile_ = load_profile(game(), "none");
  Random random_{1};
};

TEST_P(InterleavedTeam, DeferringKeepsTheValueAndSavesNodes) {
  uint64_t deferring_nodes = 0;
  uint64_t plain_nodes = 0;
  for (const GameRecord& record : testing::random_games(rules(), 12, 2)) {
    if (record.outcome()) continue;
    SCOPED_TRACE(rules().format_position(record.state()));
    const size_t width = rules().legal_moves(rules().start()).size();
    const Depth depth{width <= 8 ? 7 : width <= 30 ? 4 : 3};
    const auto [score, nodes] = search(record, depth, 6, true);
    EXPECT_EQ(score, search(record, depth, 1, false).first);
    deferring_nodes += nodes;
    plain_nodes += search(record, depth, 6, false).second;
  }
  EXPECT_LT(deferring_nodes, plain_nodes);
}

RUN_FOR_EACH_SEARCHED_GAME(InterleavedTeam);

}  // namespace
}  // namespace foxhound
