#include "gpu/search/joint_runner.hpp"

#include <thread>

#include "eval/registry/catalog.hpp"
#include "gpu/search/several_devices.hpp"
#include "tests/gpu/host_backend.hpp"
#include "tests/gpu/jobs.hpp"
#include "tests/support/skip_without_gpu.hpp"

namespace foxhound::testing {
namespace {

using namespace gpu;

constexpr std::chrono::hours kForever{1};

const GameModule& chess_game() { return find_game("chess"); }

std::unique_ptr<ThreadRunner> one_thread() {
  return open_thread_runner(chess_game(), std::vector<Profile>(2), 1);
}

std::vector<Job> small_jobs(int count, uint64_t nodes = 200) {
  return random_jobs(chess_game(), count, JobKind::kSelective, 60, nodes);
}

// Takes jobs and ends none, until it is told to.
struct StalledGpu final : BatchRunner {
  const std::string& device_name() const override { return name; }
  BatchCounts counts() override { return {}; }
  size_t appetite() const override { return 1000; }
  bool try_submit(const Job& job) override { return ++jobs, thread->try_submit(job); }
  bool try_collect(JobResult& result) override {
    if (is_stalled || !thread->try_collect(result)) return false;
    --jobs;
    return true;
  }
  void wait() override { std::this_thread::sleep_for(std::chrono::microseconds(100)); }

  std::string name;
  std::unique_ptr<JobRunner> thread = one_thread();
  size_t jobs = 0;
  bool is_stalled = true;
};

// Each job starts a game between the two profiles, which get different table sizes. Games differ
// in length, and a new one takes the place of one that ends. The results are by game, then ply.
std::vector<JobResult> play_series(JobRunner& runner, std::vector<Job> games, uint32_t at_once) {
  std::vector<std::vector<JobResult>> plies(games.size());
  uint64_t started = 0;
  const auto submit = [&](uint64_t game, uint32_t place) {
    Job& job = games[game];
    const auto ply = static_cast<uint32_t>(plies[game].size());
    job.id = game;
    job.profile = ply % 2;
    job.series = {place, ply / 2 + 1};
    Job sized = job;
    sized.node_limit /= 1 + job.profile;
    EXPECT_TRUE(runner.try_submit(sized));
  };
  for (; started < at_once; ++started) submit(started, started);
  JobResult result;
  for (size_t ended = 0; ended < games.size();) {
    while (!runner.try_collect(result)) runner.wait();
    const uint32_t place = games[result.id].series.place;
    plies[result.id].push_back(result);
    if (plies[result.id].size() < 1 + result.id % 8) {
      submit(result.id, place);
      continue;
    }
    ++ended;
    runner.end_series(place);
    if (started < games.size()) submit(started++, place);
  }
  std::vector<JobResult> results;
  for (const auto& game : plies) results.insert(results.end(), game.begin(), game.end());
  return results;
}

class Joint : public ::testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (GetParam()) skip_without_gpu();
  }

  static std::unique_ptr<BatchRunner> two_halves(const Job& largest) {
    std::vector<std::unique_ptr<BatchRunner>> halves(2);
    for (auto& half : halves) {
      half = open_batch_runner(GetParam() ? open_cuda_backend(chess_game(), 0, 0.5)
                                          : open_host_backend(chess_game(), {.blocks = 1}),
                               chess_game(), std::vector<Profile>(2), {{}, largest},
                               expect_no_message);
    }
    return combine(std::move(halves));
  }
};

TEST_P(Joint, RacedJobsEqualTheCpus) {
  const std::vector<Job> jobs = small_jobs(200);
  JointRunner joint(one_thread(), two_halves(jobs[0]), Milliseconds(0));
  expect_same_results(run_jobs(joint, jobs), run_jobs(*one_thread(), jobs));
  EXPECT_GT(joint.cpu_jobs(), 0);
}

TEST_P(Joint, SeriesThatTheCpuTakesOverEqualItsOwn) {
  std::vector<Job> games = small_jobs(24, 400);
  games[0].series.turn = 1;
  const std::vector<JobResult> expected = play_series(*one_thread(), games, 12);
  JointRunner joint(one_thread(), two_halves(games[0]), Milliseconds(0));
  expect_same_results(play_series(joint, games, 12), expected);
  EXPECT_GT(joint.cpu_jobs(), 0);
  EXPECT_LE(joint.cpu_jobs(), expected.size() - games.size());  // Each began on the GPU.
}

TEST_P(Joint, AGpuKeepsItsWorkThroughItsHeadStart) {
  const std::vector<Job> jobs = small_jobs(20);
  JointRunner joint(one_thread(), two_halves(jobs[0]), kForever);
  expect_same_results(run_jobs(joint, jobs), run_jobs(*one_thread(), jobs));
  EXPECT_EQ(joint.cpu_jobs(), 0);
}

TEST_P(Joint, ASeriesWithTooManyMenStaysOnTheCpu) {
  std::vector<Job> games = small_jobs(1);
  games[0].state = game_at(chess_game().rules(),
                           "rnbqkbnr/pppppppp/2pppp2/8/8/2PPPP2/PPPPPPPP/RNBQKBNR w KQkq -")
                       .state();
  games[0].series.turn = 1;
  JointRunner joint(one_thread(), two_halves(games[0]), kForever);
  play_series(joint, games, 1);
  EXPECT_EQ(joint.cpu_jobs(), 1);
}

INSTANTIATE_TEST_SUITE_P(Devices, Joint, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "chess_gpu" : "chess_host"; });

TEST(JointRunner, TheCpuEndsWhatTheGpuIsSlowOverAndALateResultIsDropped) {
  auto owned = std::make_unique<StalledGpu>();
  StalledGpu& gpu = *owned;
  JointRunner joint(one_thread(), std::move(owned), Milliseconds(0));
  const std::vector<Job> jobs = small_jobs(30);
  expect_same_results(run_jobs(joint, jobs), run_jobs(*one_thread(), jobs));
  EXPECT_EQ(gpu.jobs, jobs.size());
  // These reuse the ids of the jobs that the GPU still has.
  gpu.is_stalled = false;
  const std::vector<Job> later = small_jobs(31);
  expect_same_results(run_jobs(joint, later), run_jobs(*one_thread(), later));
}

TEST(JointRunner, LittleWorkOpensNoGpu) {
  JointRunner joint(one_thread(), [] {
    ADD_FAILURE();
    return nullptr;
  });
  run_jobs(joint, small_jobs(20, 50'000));
  EXPECT_EQ(joint.cpu_jobs(), 20);
}

TEST(JointRunner, MuchWorkSeeksAGpuOnceAndGoesOnWithoutOne) {
  for (const bool has_gpu : {true, false}) {
    std::atomic<int> tries = 0;
    JointRunner joint(one_thread(), [&] {
      ++tries;
      return has_gpu ? std::make_unique<StalledGpu>() : nullptr;
    });
    const size_t first_appetite = joint.appetite();
    Job job = job_for(GameRecord(chess_game().rules()), JobKind::kSelective, 60);
    job.node_limit = 10'000;
    for (job.id = 0; job.id < 20'000; ++job.id) ASSERT_TRUE(joint.try_submit(job));
    for (JobResult result; joint.appetite() == first_appetite;) {
      if (!joint.try_collect(result)) joint.wait();
    }
    EXPECT_EQ(tries, 1);
    EXPECT_EQ(joint.gpu() != nullptr, has_gpu);
    EXPECT_EQ(joint.appetite(), one_thread()->appetite() + (has_gpu ? 1000 : 0));
    // Before a deadline there is room for fewer jobs, down to one a thread.
    EXPECT_EQ(joint.appetite_within(1e6), joint.appetite());
    EXPECT_EQ(joint.appetite_within(1e-6), 1);
  }
}

TEST(Pace, CountsOnlyTheJobsThatRunAndWaitsForEnoughOfThem) {
  Pace pace(2);
  for (int i = 0; i < 5; ++i) pace.start();
  pace.pass(3);
  pace.finish();
  EXPECT_FALSE(pace.seconds_per_job());
  pace.finish();
  EXPECT_EQ(pace.seconds_per_job(), 3);
}

}  // namespace
}  // namespace foxhound::testing
