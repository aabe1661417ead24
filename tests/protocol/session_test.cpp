// How a session treats its GPU, with a mock in its place.
#include "protocol/service/session/session.hpp"

#include <gtest/gtest.h>

#include "eval/registry/catalog.hpp"
#include "protocol/uci/go_request.hpp"
#include "tests/support/searching.hpp"

namespace foxhound {
namespace {

// Takes a team job, then fails as a real one does: with one message, and silence ever after.
class FailingGpu final : public gpu::GpuOffload {
 public:
  explicit FailingGpu(gpu::Notify notify) : notify_(std::move(notify)) {}

  const std::string& device_name() const override { return name_; }
  void clear() override {}
  Plan begin(const PackedState& /*root*/) override { return {pumps_left_ > 0 ? 4 : 0}; }
  void end() override {}
  void pump() override {
    if (--pumps_left_ == 0) notify_("the GPU failed");
  }
  bool try_submit(const Job& /*job*/) override { return pumps_left_ > 0; }
  bool try_collect(JobResult& /*result*/) override { return false; }
  void send_progress(Progress /*progress*/) override {}
  void send_entry(KeyedEntry /*entry*/) override {}
  size_t receive_entries(std::span<KeyedEntry> /*entries*/) override { return 0; }
  uint64_t nodes() const override { return 0; }

 private:
  gpu::Notify notify_;
  std::string name_ = "mock";
  int pumps_left_ = 3;
};

class SessionDevice : public ::testing::Test {
 protected:
  using Messages = std::vector<std::string>;

  SearchReport checked_search() {
    SearchReport report = session_.search(testing::to_depth(6), SearchSignals{}, {});
    const GameRecord& game = session_.position();
    EXPECT_EQ(report.lines.at(0).depth, Depth(6));
    EXPECT_TRUE(game.rules().is_legal(game.state(), report.lines.at(0).moves.at(0)));
    return report;
  }

  Messages messages_;
  int openings_ = 0;
  bool is_full_ = false;
  Session session_{[this](const std::string& message) { messages_.push_back(message); },
                   [this](const GameModule&, const Profile&, const gpu::OffloadOptions&,
                          Session::Notify notify) {
                     ++openings_;
                     if (is_full_) throw gpu::GpuError("the GPU is out of memory");
                     return std::make_unique<FailingGpu>(std::move(notify));
                   }};
};

TEST_F(SessionDevice, AGpuThatFailsToOpenIsNamedOnceAndRetriedOnlyAfterAChange) {
  is_full_ = true;
  for (int move = 0; move < 2; ++move) {
    session_.prepare();
    EXPECT_FALSE(checked_search().offload);
    session_.clear();
  }
  EXPECT_EQ(messages_, Messages{"using the CPU: the GPU is out of memory"});
  EXPECT_EQ(openings_, 1);

  is_full_ = false;
  session_.set_device({.gpu_table_mib = 1});
  session_.prepare();
  EXPECT_TRUE(checked_search().offload);
}

TEST_F(SessionDevice, TheCpuFinishesTheSearchAndTheGameAfterAFault) {
  session_.prepare();
  EXPECT_TRUE(checked_search().offload);
  session_.prepare();
  EXPECT_FALSE(checked_search().offload);
  EXPECT_EQ(messages_, (Messages{"using the CPU and GPU 0 (mock)", "the GPU failed"}));
}

TEST_F(SessionDevice, HasteOpensNoGpuButUsesOneThatIsOpen) {
  for (int move = 0; move < 2; ++move) {
    session_.prepare_in_haste();
    EXPECT_FALSE(checked_search().offload);
  }
  EXPECT_EQ(openings_, 0);
  session_.prepare();
  session_.prepare_in_haste();
  EXPECT_EQ(messages_.size(), 2U);
  EXPECT_TRUE(checked_search().offload);
}

TEST_F(SessionDevice, ABriefSearchLeavesTheGpuOut) {
  session_.prepare();
  SearchLimits limits;
  limits.move_time = Milliseconds(1);
  EXPECT_FALSE(session_.search(limits, SearchSignals{}, {}).offload);
  EXPECT_TRUE(checked_search().offload);
}

// Calls every position with so few men a draw, and prefers a root's first legal move.
class MockTablebase final : public Tablebase {
 public:
  explicit MockTablebase(int men) : men_(men) {}

  const Rules& rules() const override { return all_games().front()->rules(); }
  int most_men() const override { return men_; }
  std::optional<Outcome> probe(const PackedState& /*state*/, TablebaseUse /*use*/) const override {
    return Outcome::kDraw;
  }
  RootRanking rank_moves(const GameRecord& game, TablebaseUse /*use*/) const override {
    if (men_ < 32) return {};
    return {{{rules().legal_moves(game.state()).front(), Outcome::kWin, 1}}, true};
  }

 private:
  int men_;
};

// Its team soon claims a win by the given move.
class BoastingGpu final : public Offload {
 public:
  explicit BoastingGpu(Move move) : move_(move) {}

  Plan begin(const PackedState& /*root*/) override { return {4}; }
  void end() override {}
  void pump() override {}
  bool try_submit(const Job& /*job*/) override { return true; }
  bool try_collect(JobResult& result) override {
    result = {0, 1, Score(9000), Depth(9), Bound::kExact, true, 1, {move_}};
    return ++polls_ > 30;
  }
  void send_progress(Progress /*progress*/) override {}
  void send_entry(KeyedEntry /*entry*/) override {}
  size_t receive_entries(std::span<KeyedEntry> /*entries*/) override { return 0; }
  uint64_t nodes() const override { return 0; }

 private:
  Move move_;
  int polls_ = 0;
};

TEST(Tablebase, OutranksAGpuTeamAtTheRootAndInTheSearch) {
  const GameModule& chess = *all_games().front();
  const GameRecord game(chess.rules());
  const auto best_line = [&](const Tablebase* tablebase) {
    BoastingGpu gpu(chess.rules().parse_move(game.state(), "f2f3"));
    SearchLimits limits = testing::to_depth(9);
    limits.tablebase = tablebase;
    limits.tablebase_men = 32;
    return ParallelSearch(chess, {}).run(game, limits, SearchSignals{}, &gpu, {}).lines.front();
  };
  const MockTablebase after_a_capture(31);
  const MockTablebase at_the_root(32);
  EXPECT_EQ(best_line(nullptr).score, Score(9000));
  EXPECT_NE(best_line(&after_a_capture).score, Score(9000));
  EXPECT_EQ(best_line(&at_the_root).moves[0], chess.rules().legal_moves(game.state()).front());
}

TEST(GoRequest, IsHurriedByAShortClockOrMoveTime) {
  for (const char* words : {"movetime 100", "wtime 900 btime 900 depth 9", "ponder p2time -1"})
    EXPECT_TRUE(text::parse_go(words).is_hurried()) << words;
  for (const char* words : {"", "depth 1", "wtime 60000 btime 60000", "infinite movetime 1"})
    EXPECT_FALSE(text::parse_go(words).is_hurried()) << words;
}

}  // namespace
}  // namespace foxhound
