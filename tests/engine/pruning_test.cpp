// What each pruning rule may and may not do, read off the trees of real searches, which are paused
// at every node. No test here depends on the size of a margin or on the net.
#include <gtest/gtest.h>

#include "engine/games/chess/chess.hpp"
#include "engine/search/jobs/job_progress.hpp"
#include "engine/search/node/worker.hpp"
#include "eval/registry/catalog.hpp"
#include "tests/support/playouts.hpp"

namespace foxhound {
namespace {

constexpr Tunables kUsualTunables;
constexpr Phase kNoPhaseYet = Phase::kSingular;  // No node starts in it.

struct Child {
  Move move;
  Probe probe;
  Phase phase;
  Depth depth;
  Depth parent_depth;
  std::optional<Score> score{};  // For the parent.
};

struct Node {
  chess::Position position;
  int ply;
  Frame given;                   // Only its window, depth and flags.
  Frame left{};                  // All but those, which its next sibling has taken over.
  std::optional<Score> value{};  // Not seen if its parent ended with it.
  std::vector<Child> children{};

  int depth() const { return plies(given.depth); }
  // After the node's own changes to it.
  Depth searched_depth() const { return children.back().parent_depth; }
  bool is_pv() const { return given.has(Frame::kPv); }
  bool is_past_table() const { return left.phase != kNoPhaseYet || !children.empty(); }
  int lead() const { return left.static_eval - given.window.beta; }
  bool is_razored() const { return depth() > 0 && left.phase == Phase::kQuiescence; }
  bool is_unsearched() const {
    return depth() > 0 && is_past_table() && !is_razored() && children.empty() &&
           count_moves(position) > 0 && !position.is_drawn_by_rule();
  }
  bool passed() const { return !children.empty() && children[0].move == Move::kNull; }
  bool ends_in(Phase phase) const {
    return !children.empty() && children.back().phase == phase &&
           children.back().move != Move::kNull;
  }
  bool failed_low() const { return ends_in(Phase::kMain) && left.best <= given.window.alpha; }

  bool searched(Move move) const {
    return std::ranges::any_of(children, [&](const Child& child) { return child.move == move; });
  }
  template <class Test>
  bool skipped_any(Test test) const {
    bool found = false;
    position.for_each_move([&](Move move) { found = found || (test(move) && !searched(move)); });
    return found;
  }
  bool skipped_any() const {
    return skipped_any([](Move) { return true; });
  }
  bool is_quiet(Move move) const {
    return !position.facts(move).noisy && !position.gives_check(move);
  }
  int quiet_moves_searched() const {
    int count = 0;
    position.for_each_move([&](Move move) { count += is_quiet(move) && searched(move) ? 1 : 0; });
    return count;
  }
};

void add_tree(const Job& job, std::vector<Node>& nodes) {
  const GameModule& game = find_game("chess");
  const Profile profile = load_profile(game, "none");
  const auto worker = game.make_worker(profile);
  const auto stack = std::make_unique<CpuStack>();
  Table table(1 << 20);
  std::vector<int16_t> counters(History::counters_for(History::kFullContinuation));
  WorkerLinks links;
  links.table = &table;
  links.history = History(counters.data(), History::kFullContinuation);
  links.tuned = Tuned(&profile.tunables);
  worker->load(job.state);
  JobProgress<OneLane, CpuStack> progress{};
  progress.begin(job, *stack, links.tuned);

  std::vector<Node> path;
  for (bool is_over = false; !is_over;) {
    const int ply = stack->cursor.ply;
    Frame& frame = stack->at(ply).frame;
    if (ply == 0) {
      path.push_back({job.state.as<chess::Position>(), 0, frame});
    } else {
      const Frame& parent = stack->at(ply - 1).frame;
      path.back().children.push_back(
          {parent.move, parent.probe, parent.phase, frame.depth, parent.depth});
      path.push_back({after(path.back().position, parent.move), ply, frame});
    }
    // The search sets both before it reads them, so these marks show how far it came.
    frame.phase = kNoPhaseYet;
    frame.entry = TableEntry(0);
    const bool root_is_done = worker->run_pvs(*stack, links, 1);
    for (; std::ssize(path) > stack->cursor.ply; path.pop_back()) {
      Node& node = path.back();
      node.left = stack->at(node.ply).frame;
      if (node.ply == stack->cursor.ply && node.ply > 0) {
        node.value = stack->cursor.value;
        path[node.ply - 1].children.back().score = -stack->cursor.value;
      }
      nodes.push_back(std::move(node));
    }
    is_over = progress.advance(1, root_is_done, true, job, *stack, links.tuned);
  }
}

std::vector<Node> grow_trees() {
  const Rules& rules = find_game("chess").rules();
  std::vector<Node> nodes;
  const auto add = [&](const GameRecord& game, uint64_t node_limit) {
    Job job = testing::job_for(game, JobKind::kSelective, 24);
    job.node_limit = node_limit;
    if (!game.outcome()) add_tree(job, nodes);
  };
  for (const GameRecord& game : testing::random_games(rules, 12, 3)) add(game, 6'000);
  for (const char* fen :
       {"r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq",
        "r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/1PN1PN2/PB2BPPP/R2QK2R b KQ",
        "r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq",
        "8/2p2k2/1p1p4/1P1P1p2/2P2P2/4K3/8/8 w", "kb6/1p1p4/pPpPp1p1/P1P1PpP1/5P2/8/8/KB6 w"})
    add(testing::game_at(rules, fen), 30'000);
  return nodes;
}

const std::vector<Node>& all_nodes() {
  static const std::vector<Node> nodes = grow_trees();
  return nodes;
}

// How many nodes meet a condition on `node`.
#define NODES_WHERE(...) \
  std::ranges::count_if(all_nodes(), [&](const Node& node) { return __VA_ARGS__; })

template <class Test>
bool has_child(const Node& node, Test test) {
  return std::ranges::any_of(node.children, test);
}

TEST(Pruning, TheTableEndsOnlyNodesThatItHasSearchedAsDeepAndSparesTheMainLine) {
  const auto is_settled = [](const Node& node) {
    return !node.is_past_table() && node.left.entry.exists();
  };
  EXPECT_GT(NODES_WHERE(is_settled(node) && node.depth() > 1), 0);
  EXPECT_EQ(NODES_WHERE(is_settled(node) && node.is_pv() && node.depth() > 0), 0);
  EXPECT_EQ(NODES_WHERE(is_settled(node) && node.left.entry.depth() < node.given.depth), 0);
}

TEST(Pruning, ReverseFutilityNeedsALeadThatGrowsWithTheDepth) {
  EXPECT_EQ(NODES_WHERE(node.is_unsearched() && (node.is_pv() || node.position.in_check())), 0);
  EXPECT_EQ(NODES_WHERE(node.is_unsearched() && is_proven(node.given.window.beta)), 0);
  EXPECT_EQ(NODES_WHERE(node.is_unsearched() && node.value && node.value < node.given.window.beta),
            0);
  // Without a table entry the evaluation decides alone.
  const auto least_lead = [](int least_depth) {
    int least = points(Score::kInfinite);
    for (const Node& node : all_nodes()) {
      if (node.is_unsearched() && node.depth() >= least_depth && !node.left.entry.exists())
        least = lesser(least, node.lead());
    }
    return least;
  };
  EXPECT_GE(least_lead(1), 0);
  EXPECT_GT(least_lead(4), least_lead(1) + 10);
  EXPECT_LT(least_lead(2), 1000);
}

TEST(Pruning, OnlyAShallowNodeFarBelowAlphaIsRazoredAndNeverOneThatIsWinning) {
  EXPECT_GT(NODES_WHERE(node.is_razored()), 0);
  EXPECT_EQ(NODES_WHERE(node.is_razored() && (node.is_pv() || node.position.in_check())), 0);
  // Hindsight may have taken a ply off.
  EXPECT_EQ(NODES_WHERE(node.is_razored() && node.depth() > kUsualTunables.razoring_depth + 1), 0);
  EXPECT_EQ(NODES_WHERE(node.is_razored() && !node.left.entry.exists() && node.lead() > -30), 0);
  EXPECT_EQ(NODES_WHERE(node.is_razored() && points(node.given.window.alpha) > 400), 0);
}

TEST(Pruning, ANullMoveIsTriedOnlyWhereItIsSafe) {
  EXPECT_GT(NODES_WHERE(node.passed()), 0);
  EXPECT_EQ(NODES_WHERE(node.passed() && (node.is_pv() || node.position.in_check())), 0);
  EXPECT_EQ(NODES_WHERE(node.passed() && !node.position.null_move_is_sound()), 0);
  EXPECT_EQ(NODES_WHERE(node.passed() && node.lead() < 0 && !node.left.entry.exists()), 0);
  EXPECT_EQ(
      NODES_WHERE(node.passed() && node.children[0].depth > node.children[0].parent_depth - 2), 0);
}

TEST(Pruning, ANullMoveCutsOffOnlyAboveBetaAndDeepOnesAreVerified) {
  const auto is_cut = [](const Node& node) { return node.passed() && node.children.size() == 1; };
  EXPECT_GT(NODES_WHERE(is_cut(node)), 0);
  EXPECT_EQ(NODES_WHERE(is_cut(node) && node.value && node.value < node.given.window.beta), 0);
  EXPECT_EQ(NODES_WHERE(is_cut(node) && node.value && is_win(*node.value)), 0);
  EXPECT_GT(NODES_WHERE(node.passed() && node.ends_in(Phase::kMain)), 0);
  const int deep = kUsualTunables.nmp_verification_depth;
  EXPECT_EQ(NODES_WHERE(is_cut(node) && plies(node.searched_depth()) >= deep), 0);
}

TEST(Pruning, LaterMovesAreReducedMoreAndAReducedSuccessIsSearchedAgain) {
  double reduced[2] = {};
  double moves[2] = {};
  for (const Node& node : all_nodes()) {
    for (size_t i = 0; i < node.children.size(); ++i) {
      const Child& child = node.children[i];
      if (child.phase != Phase::kMain || child.move == Move::kNull) continue;
      if (i >= 2 && node.depth() >= 6) {
        reduced[i >= 12 ? 1 : 0] += plies(child.parent_depth) - 1 - plies(child.depth);
        ++moves[i >= 12 ? 1 : 0];
      }
      if (child.probe != Probe::kReduced) continue;
      ASSERT_GT(i, 0);
      ASSERT_GT(child.depth, Depth::kZero);
      const bool is_repeated =
          i + 1 < node.children.size() && node.children[i + 1].move == child.move;
      ASSERT_TRUE(is_repeated || node.left.best_move != child.move);
    }
  }
  EXPECT_GT(reduced[0] / moves[0], 0.5);
  EXPECT_GT(reduced[1] / moves[1], reduced[0] / moves[0]);
}

TEST(Pruning, OnlyANodeWithoutATableMoveReducesItself) {
  const auto is_reduced = [](const Node& node) {
    return node.ends_in(Phase::kMain) && node.given.reduction() == 0 &&
           node.searched_depth() < node.given.depth;
  };
  EXPECT_EQ(NODES_WHERE(is_reduced(node) && node.left.entry.move() != Move::kNone), 0);
  EXPECT_TRUE(NODES_WHERE(is_reduced(node)) > 0 || kUsualTunables.iir_depth > 10);
}

TEST(Pruning, NoMoveIsSkippedAtTheRootOrBeforeAMateIsClaimed) {
  EXPECT_GT(NODES_WHERE(node.failed_low() && node.ply == 0), 0);
  EXPECT_EQ(NODES_WHERE(node.failed_low() && node.ply == 0 && node.skipped_any()), 0);
  for (const Phase phase : {Phase::kMain, Phase::kQuiescence}) {
    const auto is_mated = [&](const Node& node) {
      return node.ends_in(phase) && is_loss(node.left.best) &&
             node.left.best < node.given.window.beta;
    };
    EXPECT_GT(NODES_WHERE(is_mated(node)), 0);
    EXPECT_EQ(NODES_WHERE(is_mated(node) && node.skipped_any()), 0);
  }
}

bool skipped_a_piece(const Node& node) {
  return node.skipped_any([&](Move move) {
    return contains(node.position.occupied(), chess::to_of(move)) &&
           node.position.exchange_gains(move, 250);
  });
}

// Few plies are left, and the first move has avoided a mate, so that the others may be pruned.
bool may_prune(const Node& node, int most_depth) {
  return node.failed_low() && node.ply > 0 && plies(node.searched_depth()) <= most_depth &&
         !is_loss(node.children[0].score.value_or(loss_in(0)));
}

TEST(Pruning, QuietMovesAreSkippedWhereLittleDepthAndLittleHopeAreLeft) {
  const auto quiet_moves = [](int least_depth, int most_depth) {
    double sum = 0;
    double count = 0;
    for (const Node& node : all_nodes()) {
      if (!node.failed_low() || node.position.in_check() || count_moves(node.position) < 25 ||
          node.depth() < least_depth || node.depth() > most_depth || node.lead() < 0 ||
          node.lead() > 20)
        continue;
      sum += node.quiet_moves_searched();
      ++count;
    }
    return sum / count;
  };
  // Late-move pruning.
  EXPECT_EQ(NODES_WHERE(may_prune(node, 1) && node.quiet_moves_searched() > 12), 0);
  EXPECT_GT(quiet_moves(5, 99), 1.5 * quiet_moves(1, 1));
  // Futility pruning.
  EXPECT_GT(quiet_moves(2, 3), 1.5);
  const auto is_hopeless = [](const Node& node) {
    return may_prune(node, 3) && !node.is_pv() && !node.position.in_check() && node.lead() < -600;
  };
  EXPECT_GT(NODES_WHERE(is_hopeless(node)), 0);
  EXPECT_EQ(NODES_WHERE(is_hopeless(node) && node.quiet_moves_searched() > 1), 0);
}

TEST(Pruning, ShallowNodesGiveNoQueenAwayAndWinningCapturesAreSearched) {
  const auto gives_queen_away = [](const Node& node) {
    return has_child(node, [&](const Child& child) {
      return child.move != node.children[0].move && node.is_quiet(child.move) &&
             !node.position.exchange_gains(child.move, -800);
    });
  };
  EXPECT_EQ(NODES_WHERE(may_prune(node, 1) && gives_queen_away(node)), 0);
  // Only a very bad history makes a winning capture wait with the losing ones.
  EXPECT_LT(100 * NODES_WHERE(node.failed_low() && skipped_a_piece(node)),
            NODES_WHERE(node.failed_low()));
}

TEST(Pruning, QuiescenceEvadesChecksAndTakesWhatMatters) {
  const auto stood_still = [](const Node& node) {
    return node.depth() <= 0 && node.is_past_table() && node.children.empty() && node.ply < 60 &&
           !node.position.is_drawn_by_rule() && !node.left.entry.exists();
  };
  EXPECT_EQ(NODES_WHERE(stood_still(node) && node.position.in_check() && node.skipped_any()), 0);
  const auto left_a_piece = [&](const Node& node) {
    return stood_still(node) && skipped_a_piece(node);
  };
  EXPECT_GT(NODES_WHERE(left_a_piece(node) && node.lead() >= 0), 0);
  EXPECT_EQ(NODES_WHERE(left_a_piece(node) && node.lead() < 0 && node.lead() > -60), 0);
  const auto loses_a_piece = [](const Node& node) {
    return has_child(node,
                     [&](Child child) { return !node.position.exchange_gains(child.move, -200); });
  };
  EXPECT_EQ(NODES_WHERE(node.ends_in(Phase::kQuiescence) && !node.position.in_check() &&
                        loses_a_piece(node)),
            0);
}

TEST(Pruning, OnlyASingularMoveIsExtendedAndOnlyOneAboveBetaMakesAMultiCut) {
  int extended = 0;
  for (const Node& node : all_nodes()) {
    if (!has_child(node, [](Child child) { return child.phase == Phase::kSingular; })) continue;
    const Move table_move = node.left.entry.move();
    ASSERT_FALSE(has_child(node, [&](Child child) {
      return child.phase == Phase::kSingular && child.move == table_move;
    }));
    if (node.ends_in(Phase::kSingular)) {
      ASSERT_FALSE(node.is_pv());
      ASSERT_GE(node.left.best, node.given.window.beta);
      continue;
    }
    const auto own = std::ranges::find(node.children, table_move, &Child::move);
    const std::optional<Score> last_rival = (own - 1)->score;
    if (own->depth < own->parent_depth) continue;
    ++extended;
    ASSERT_LT(last_rival, seen_from_earlier(node.left.entry.score(), node.ply));
  }
  EXPECT_GT(extended, 0);
}

}  // namespace
}  // namespace foxhound
