// The leaf jobs that a `go` sends, with a mock in the device's place.
#include "engine/search/offload/frontier.hpp"

#include <gtest/gtest.h>

#include "eval/registry/catalog.hpp"
#include "tests/support/playouts.hpp"
#include "tests/support/searching.hpp"

namespace foxhound {
namespace {

// Records its jobs. With `answers`, it ends each at once and finds nothing.
class MockLeaves final : public Offload {
 public:
  static constexpr int kMostJobs = 20;

  explicit MockLeaves(bool answers) : answers_(answers) {}

  Plan begin(const PackedState& /*root*/) override { return {0, kMostJobs}; }
  void end() override {}
  void pump() override {}
  bool try_submit(const Job& job) override {
    jobs.push_back(job);
    return true;
  }
  bool try_collect(JobResult& result) override {
    if (!answers_ || answered_ == jobs.size()) return false;
    result = {jobs[answered_++].id, 1, Score(777), Depth(50), Bound::kExact, true, 1, {}};
    return true;
  }
  void send_progress(Progress /*progress*/) override {}
  void send_entry(KeyedEntry /*entry*/) override {}
  size_t receive_entries(std::span<KeyedEntry> /*entries*/) override { return 0; }
  uint64_t nodes() const override { return 0; }

  std::vector<Job> jobs;

 private:
  bool answers_;
  size_t answered_ = 0;
};

class Leaves : public ::testing::Test {
 protected:
  SearchReport search(MockLeaves& device) {
    return ParallelSearch(chess_, {})
        .run(GameRecord(rules_), testing::to_depth(11), SearchSignals{}, &device, {});
  }

  // Puts a line on the stack, whose last move has been searched with an alpha of zero.
  void walk(const std::vector<std::string>& line, Depth depth) {
    PackedState state = repeated_.state();
    int since_null = kMaxPly;
    ply_ = -1;
    for (const std::string& text : line) {
      Frame& frame = stack_->at(++ply_).frame;
      frame.key = rules_.key(state);
      frame.window = {Score::kDraw, Score(1)};
      frame.plies_since_null = since_null;
      frame.move = rules_.parse_move(state, text);
      since_null = frame.move == Move::kNull ? 0 : since_null + 1;
      rules_.play(state, frame.move);
    }
    Frame& child = stack_->at(ply_ + 1).frame;
    child.key = rules_.key(state);
    child.depth = depth;
    table_.store(child.key,
                 TableEntry(child.key, Move::kNone, Score(5), depth, Bound::kLower, false));
  }

  // The job that the walked line gives with this score, if any.
  std::optional<Job> job_for(Score score) {
    device_.jobs.clear();
    frontier_.searched(*stack_, ply_, score, 0);
    return device_.jobs.empty() ? std::nullopt : std::optional(device_.jobs[0]);
  }

  const GameModule& chess_ = find_game("chess");
  const Rules& rules_ = chess_.rules();
  const GameRecord repeated_ = testing::game_at(rules_, "7k/7p/8/8/8/8/P7/K5N1 w - - 0 1",
                                                {"g1f3", "h8g8", "f3g1", "g8h8", "g1f3", "h8g8"});
  std::unique_ptr<CpuStack> stack_ = std::make_unique<CpuStack>();
  int ply_ = 0;
  Table table_{1 << 16};
  MockLeaves device_{false};
  Frontier frontier_{device_, repeated_, table_, MockLeaves::kMostJobs};
};

TEST_F(Leaves, ASilentDeviceGetsNoMoreJobsThanItWants) {
  search(device_);
  EXPECT_EQ(device_.jobs.size(), MockLeaves::kMostJobs);
}

TEST_F(Leaves, EachJobTestsOneLegalMoveAndNoResultIsTakenForTheRoots) {
  MockLeaves device(true);
  EXPECT_EQ(search(device).lines[0].depth, Depth(11));
  ASSERT_GT(device.jobs.size(), MockLeaves::kMostJobs);
  for (const Job& job : device.jobs) {
    ASSERT_EQ(job.root_moves.allowed_in(rules_, job.state).size(), 1);
    ASSERT_EQ(job.window.beta - job.window.alpha, 1);
    ASSERT_EQ(job.scope, TableScope::kShared);
    ASSERT_LT(job.node_limit, kNoNodeLimit);
  }
}

TEST_F(Leaves, AJobIsDeeperAndStricterThanTheSearchAndIsNotSentTwice) {
  walk({"f3e5"}, Depth(4));
  EXPECT_FALSE(job_for(loss_in(6)));
  const Job refuted = job_for(Score(-5)).value_or(Job{});
  EXPECT_GT(refuted.depth, Depth(5));
  EXPECT_LT(refuted.window.beta, Score::kDraw);
  EXPECT_FALSE(job_for(Score(-5)));
  walk({"f3e5"}, refuted.depth - 1);
  EXPECT_GT(job_for(Score(5)).value_or(Job{}).window.alpha, Score::kDraw);
}

TEST_F(Leaves, AJobKnowsThePositionsThatItCouldRepeat) {
  const auto keys_after = [&](const std::vector<std::string>& line) {
    walk(line, Depth(4));
    return job_for(Score(-5)).value_or(Job{}).drawing_keys;
  };
  const auto key_at = [&](int ply) { return short_key(stack_->at(ply).frame.key); };
  ASSERT_GT(repeated_.drawing_keys().count, 0);
  const DrawingKeys all = keys_after({"f3e5", "g8g7", "e5d3"});
  EXPECT_EQ(all.count, repeated_.drawing_keys().count + 2);
  EXPECT_TRUE(all.contains(key_at(0)) && all.contains(key_at(1)));
  for (const char* irreversible : {"h7h6", "0000"}) {
    const DrawingKeys recent = keys_after({"f3e5", irreversible, "e5d3", "g8g7"});
    EXPECT_EQ(recent.count, 1);
    EXPECT_TRUE(recent.contains(key_at(2)));
  }
}

}  // namespace
}  // namespace foxhound
