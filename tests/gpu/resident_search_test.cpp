// The whole resident search, on host lanes and also on a GPU where there is one.
#include "gpu/search/resident_search.hpp"

#include <gtest/gtest.h>

#include <set>
#include <thread>

#include "engine/search/jobs/cpu_runner.hpp"
#include "engine/search/root/parallel_search.hpp"
#include "eval/chess/net.hpp"
#include "eval/registry/catalog.hpp"
#include "gpu/search/several_devices.hpp"
#include "tests/gpu/host_backend.hpp"
#include "tests/gpu/jobs.hpp"
#include "tests/support/random_net.hpp"
#include "tests/support/sanitized.hpp"
#include "tests/support/skip_without_gpu.hpp"

namespace foxhound::testing {
namespace {

using namespace gpu;

JobResult final_result(ResidentSearch& search, const Job& job) {
  while (!search.try_submit(job)) search.pump();
  for (JobResult result;; std::this_thread::sleep_for(std::chrono::microseconds(50))) {
    search.pump();
    while (search.try_collect(result)) {
      if (result.is_final) return result;
    }
  }
}

class OnDevice : public ::testing::TestWithParam<std::tuple<const GameModule*, bool>> {
 protected:
  void SetUp() override {
    if (is_gpu()) skip_without_gpu();
  }

  static const GameModule& game() { return *std::get<0>(GetParam()); }
  static bool is_gpu() { return std::get<1>(GetParam()); }
  static bool is_chess() { return game().rules().name() == "chess"; }
  static int shallow_depth() {
    const size_t width = game().rules().legal_moves(game().rules().start()).size();
    return width > 20 ? 2 : width > 8 ? 3 : game().search_style().prunes ? 4 : 7;
  }

  static std::unique_ptr<Backend> backend(double share = 1) {
    return is_gpu() ? open_cuda_backend(game(), 0, share) : open_host_backend(game());
  }

  static void expect_same_as_cpu(const std::vector<Job>& jobs,
                                 const std::vector<Profile>& profiles = {Profile{}},
                                 bool service_lookups = true) {
    const auto runner = open_batch_runner(backend(), game(), profiles,
                                          {{}, jobs[0], service_lookups, 1}, expect_no_message);
    expect_same_results(run_jobs(*runner, jobs),
                        run_jobs(*open_cpu_runner(game(), profiles, 2), jobs));
    const BatchCounts counts = runner->counts();
    EXPECT_EQ(counts.cpu_jobs, 0);
    EXPECT_EQ(counts.served_lookups, service_lookups ? counts.lookups : 0);
    EXPECT_EQ(counts.lookups > 0,
              jobs[0].kind == JobKind::kSelective || jobs[0].kind == JobKind::kQuiescence);
  }

  static Score minimax_value(const Job& job) {
    return reference_minimax(game().rules(), job.state, job.drawing_keys, plies(job.depth),
                             [](const PackedState& state) { return game().evaluate(state, {}); })
        .score;
  }
};

TEST_P(OnDevice, StaticAndQuiescenceJobsEqualTheCpus) {
  expect_same_as_cpu(
      random_jobs(game(), 2500, JobKind::kStatic, 0));  // More than a host ring holds.
  expect_same_as_cpu(random_jobs(game(), 300, JobKind::kQuiescence, 0));
}

TEST_P(OnDevice, SelectiveJobsEqualTheCpusNodeForNode) {
  expect_same_as_cpu(random_jobs(game(), 70, JobKind::kSelective, 60, 3000));
  expect_same_as_cpu(random_jobs(game(), 3, JobKind::kSelective, 60, 40000));
}

TEST_P(OnDevice, ResultsAreTheSameWithoutTheServiceWarpsLookups) {
  expect_same_as_cpu(random_jobs(game(), 40, JobKind::kSelective, 60, 1000), {Profile{}}, false);
}

TEST_P(OnDevice, NarrowJobsUnderTwoProfilesEqualTheCpus) {
  std::vector<Profile> profiles{game().default_profile(), Profile{}};
  if (is_chess()) profiles[1].weights = game().parse_weights(RandomNet(128, 2, true, 9).file());
  std::vector<Job> jobs = random_jobs(game(), 40, JobKind::kSelective, 5, 1000);
  for (size_t i = 0; i < jobs.size(); ++i) {
    jobs[i].profile = i % 2;
    jobs[i].selectivity.width = i % 5;
  }
  expect_same_as_cpu(jobs, profiles);
}

TEST_P(OnDevice, JobsThatLeaveOutRootMovesEqualTheCpus) {
  std::vector<Job> jobs = random_jobs(game(), 30, JobKind::kSelective, 5, 1000);
  for (size_t i = 0; i < jobs.size(); ++i) {
    const std::vector<Move> legal = game().rules().legal_moves(jobs[i].state);
    const auto allowed =
        std::span(legal).last(i % 2 == 0 ? legal.size() / 4 : legal.size() * 7 / 8);
    jobs[i].root_moves = RootMoves::of(allowed, legal);
  }
  expect_same_as_cpu(jobs);
}

TEST_P(OnDevice, JobsUnderNetsWithKingBucketsEqualTheCpus) {
  if (!is_chess()) GTEST_SKIP() << "only chess has nets";
  for (const uint32_t hidden : {256, +chess::Net::kBuiltInHidden}) {
    const Profile profile{game().parse_weights(RandomNet(hidden, 8, true, hidden, 8).file()), {}};
    expect_same_as_cpu(random_jobs(game(), 20, JobKind::kSelective, 60, 1000), {profile});
  }
}

TEST_P(OnDevice, TurochampsJobsEqualTheCpus) {
  if (!is_chess()) GTEST_SKIP() << "Turochamp plays chess";
  expect_same_as_cpu(random_jobs(game(), 20, JobKind::kSelective, 60, 1000),
                     {load_profile(game(), "turochamp")});
}

TEST_P(OnDevice, SplitMinimaxJobsEqualTheCpus) {
  expect_same_as_cpu(random_jobs(game(), 12, JobKind::kMinimax, shallow_depth()));
  if (!is_chess()) return;
  // Draws by repetition and by the clock fall on the nodes where the tree is split.
  const GameRecord shuffled = game_at(game().rules(), "7k/8/8/8/8/p7/P7/K5N1 w - - 90 1",
                                      {"g1f3", "h8g8", "f3g1", "g8h8", "g1f3", "h8g8", "f3g1"});
  expect_same_as_cpu({job_for(shuffled, JobKind::kMinimax, 6)});
}

TEST_P(OnDevice, WithoutPruningAWarpAndATeamGiveTheMinimaxValue) {
  const Profile profile;
  const std::vector<Job> jobs = random_jobs(game(), 12, JobKind::kSelective, shallow_depth());
  ResidentOptions options;
  options.team_rules.defer_depth = Depth(1);
  ResidentSearch alone(backend(), {{&profile, 1}, 0, jobs[0]}, options);
  ResidentSearch search(backend(), {{&profile, 1}, 1 << 20, std::nullopt}, options);
  for (Job job : jobs) {
    job.selectivity.pruning = false;
    const Score expected = minimax_value(job);
    EXPECT_EQ(final_result(alone, job).score, expected)
        << game().rules().format_position(job.state);
    search.forget();
    job.selectivity.table_settles_pv = true;
    job.scope = TableScope::kShared;
    job.team_size = 500;
    EXPECT_EQ(final_result(search, job).score, expected)
        << game().rules().format_position(job.state);
  }
}

// The built-in net has a team kernel of its own, with lockstep.
TEST_P(OnDevice, WithoutPruningATeamWithTheBuiltInNetGivesTheCpusValue) {
  if (!is_chess()) GTEST_SKIP() << "only chess has a net";
  const Profile profile = game().default_profile();
  std::vector<Job> jobs = random_jobs(game(), 6, JobKind::kSelective, 3);
  for (Job& job : jobs) job.selectivity.pruning = false;
  const auto expected = run_jobs(*open_cpu_runner(game(), {profile}, 1), jobs);
  ResidentSearch search(backend(0.02), {{&profile, 1}, 1 << 20, std::nullopt}, {});
  for (size_t i = 0; i < jobs.size(); ++i) {
    search.forget();
    jobs[i].scope = TableScope::kShared;
    jobs[i].team_size = 30;
    EXPECT_EQ(final_result(search, jobs[i]).score, expected[i].score);
    search.cancel();
  }
}

TEST_P(OnDevice, ATeamKeepsToItsRootMovesAndGoesOnFromTheCpusDepth) {
  const Profile profile;
  ResidentSearch search(backend(), {{&profile, 1}, 1 << 20, std::nullopt}, {});
  Job job = job_for(GameRecord(game().rules()), JobKind::kSelective, shallow_depth());
  job.scope = TableScope::kShared;
  job.team_size = 20;
  const Move last = game().rules().legal_moves(job.state).back();
  job.root_moves = {1, true, {static_cast<uint16_t>(code(last))}};
  EXPECT_EQ(final_result(search, job).line[0], last);
  job.root_moves.lists_the_allowed = false;
  EXPECT_NE(final_result(search, job).line[0], last);

  search.cancel();
  search.totals();
  ASSERT_TRUE(search.try_submit(job));
  search.send_progress({job.depth - 1, Score::kDraw, game().rules().legal_moves(job.state)[0]});
  JobResult first;
  while (!search.try_collect(first)) search.pump();
  // Block 0 alone hears the host, so another block's member may report a shallow depth first.
  if (!is_gpu()) {
    EXPECT_EQ(first.depth, job.depth);
  }
}

TEST_P(OnDevice, ATeamsMateHasItsWholeLine) {
  if (!is_chess()) GTEST_SKIP() << "the position is from chess";
  const Profile profile;
  ResidentSearch search(backend(), {{&profile, 1}, 1 << 20, std::nullopt}, {});
  Job job =
      job_for(game_at(game().rules(), "r5k1/5Npp/8/8/2Q5/8/8/6K1 w"), JobKind::kSelective, 14);
  job.scope = TableScope::kShared;
  job.team_size = 20;
  job.selectivity.table_settles_pv = true;
  for (int round = 0; round < 2; ++round) {
    const JobResult result = final_result(search, job);
    ASSERT_TRUE(is_win(result.score));
    EXPECT_EQ(result.line_length, plies_to_end(result.score));
    search.cancel();
    search.totals();
  }
}

TEST_P(OnDevice, SeriesKeepTheirTablesAsTheCpusDoAlsoOnTwoHalvesOfADevice) {
  const std::vector<Profile> profiles(2);
  std::vector<Job> jobs = random_jobs(game(), 20, JobKind::kSelective, 60, 400);
  jobs[0].series.turn = 1;
  std::vector<std::unique_ptr<BatchRunner>> halves(2);
  for (auto& half : halves)
    half = open_batch_runner(backend(0.5), game(), profiles, {{}, jobs[0]}, expect_no_message);
  const auto whole = combine(std::move(halves));
  const auto cpu = open_cpu_runner(game(), profiles, 2);
  std::vector<std::vector<JobResult>> rounds;
  for (const uint32_t turn : {1, 2, 3, 1}) {
    for (uint32_t i = 0; i < jobs.size(); ++i) {
      jobs[i].profile = i % 2;
      jobs[i].series = {i / 2, turn};
    }
    rounds.push_back(run_jobs(*whole, jobs));
    expect_same_results(rounds.back(), run_jobs(*cpu, jobs));
  }
  const auto total_depth = [](const std::vector<JobResult>& results) {
    int total = 0;
    for (const JobResult& result : results) total += plies(result.depth);
    return total;
  };
  EXPECT_GT(total_depth(rounds[2]), total_depth(rounds[0]));
  expect_same_results(rounds[3], rounds[0]);
  EXPECT_EQ(whole->counts().cpu_jobs, 0);
}

TEST_P(OnDevice, TheTableAnswersASharedJobThatItHasSettled) {
  const Profile profile;
  ResidentSearch search(backend(), {{&profile, 1}, 1 << 20, std::nullopt}, {});
  Job job = job_for(GameRecord(game().rules()), JobKind::kSelective, 5);
  job.scope = TableScope::kShared;
  job.window = {Score(900), Score(901)};
  const JobResult searched = final_result(search, job);
  search.totals();
  const JobResult answered = final_result(search, job);
  EXPECT_GT(searched.nodes, 1);
  EXPECT_EQ(answered.nodes, 1);
  EXPECT_EQ(answered.score, searched.score);
  EXPECT_EQ(answered.bound, Bound::kUpper);
}

TEST_P(OnDevice, AnEntryFromTheHostReachesTheDevicesTable) {
  const Profile profile;
  ResidentSearch search(backend(), {{&profile, 1}, 1 << 20, std::nullopt}, {});
  Job job = job_for(GameRecord(game().rules()), JobKind::kSelective, 2);
  job.scope = TableScope::kShared;
  job.window = {Score(900), Score(901)};
  const uint64_t key = game().rules().key(job.state);
  search.send_entry(
      {key, TableEntry(key, Move::kNone, Score(1234), Depth(30), Bound::kLower, false)});
  final_result(search, job);
  search.totals();
  EXPECT_EQ(final_result(search, job).score, Score(1234));
}

TEST_P(OnDevice, BothModesFeedTheCpusSearchMoveAfterMove) {
  for (const GpuMode mode : {GpuMode::kTeam, GpuMode::kLeaves}) {
    // The CPU proves this game at a glance, and a proof is not worth a leaf.
    if (mode == GpuMode::kLeaves && game().rules().name() == "cube3") continue;
    const auto offload = open_offload(backend(), Profile{}, {{}, 4, mode}, expect_no_message);
    ParallelSearch search(game(), Profile{});
    GameRecord record(game().rules());
    for (int move = 0; move < 3; ++move) {
      // Host lanes are slow, so the CPU is held back until it has used their work.
      OffloadCounts counts;
      // A team that has the whole depth leaves the CPU nothing to look up.
      const auto has_helped = [&] { return counts.entries_used > 0 || counts.depth >= Depth(9); };
      for (int round = 0; round < 25 && (!has_helped() || counts.nodes == 0); ++round) {
        SearchLimits limits;
        limits.depth = 9;
        search.clear();
        const SearchReport report =
            search.run(record, limits, SearchSignals{}, offload.get(), [&](const SearchReport&) {
              for (int i = 0; i < 2 * round + 2; ++i, offload->pump())
                std::this_thread::sleep_for(Milliseconds(5));
            });
        ASSERT_TRUE(game().rules().is_legal(record.state(), report.lines[0].moves[0]));
        ASSERT_TRUE(report.offload.has_value());
        counts = report.offload.value_or(counts);
      }
      ASSERT_GT(counts.nodes, 0);
      ASSERT_TRUE(has_helped());
      // A team soon leads, and a CPU that follows it has nothing deep to send.
      if (mode == GpuMode::kLeaves) {
        EXPECT_GT(counts.entries_sent, 0);
      }
      record.play(game().rules().legal_moves(record.state())[0]);
    }
  }
}

TEST_P(OnDevice, BothModesKeepToSearchmovesAndSeveralLinesAndFindAMate) {
  if (!is_chess()) GTEST_SKIP() << "the position is from chess";
  const Rules& rules = game().rules();
  const GameRecord record = game_at(rules, "r5k1/5Npp/8/8/2Q5/8/8/6K1 w");
  for (const GpuMode mode : {GpuMode::kTeam, GpuMode::kLeaves}) {
    const auto offload = open_offload(backend(), Profile{}, {{}, 4, mode}, expect_no_message);
    ParallelSearch search(game(), Profile{});
    const auto lines_within = [&](const SearchLimits& limits) {
      const auto let_the_device_work = [&](const SearchReport&) {
        for (int i = 0; i < 4; ++i, offload->pump()) std::this_thread::sleep_for(Milliseconds(5));
      };
      return search.run(record, limits, SearchSignals{}, offload.get(), let_the_device_work).lines;
    };
    SearchLimits to_mate;
    to_mate.mate = 3;
    to_mate.depth = 30;
    const SearchLine mate = lines_within(to_mate)[0];
    EXPECT_EQ(mate.score, win_in(5));
    EXPECT_EQ(mate.moves.size(), 5);

    // Both tables now hold the mate, which must not leak into a search that leaves its move out.
    SearchLimits others;
    others.depth = 9;
    others.lines = 3;
    others.root_moves = rules.legal_moves(record.state());
    std::erase(others.root_moves, mate.moves[0]);
    std::set<Move> first_moves;
    for (const SearchLine& line : lines_within(others)) {
      EXPECT_LT(line.score, mate.score);
      EXPECT_EQ(std::ranges::count(others.root_moves, line.moves[0]), 1);
      first_moves.insert(line.moves[0]);
    }
    EXPECT_EQ(first_moves.size(), 3);
  }
}

TEST_P(OnDevice, TwoHalvesOfADeviceShareABatch) {
  const std::vector<Job> jobs = random_jobs(game(), 60, JobKind::kSelective, 60, 500);
  std::vector<std::unique_ptr<BatchRunner>> halves(2);
  for (auto& half : halves)
    half = open_batch_runner(backend(0.5), game(), {Profile{}}, {{}, jobs[0]}, expect_no_message);
  BatchRunner& first = *halves[0];
  const auto whole = combine(std::move(halves));
  expect_same_results(run_jobs(*whole, jobs),
                      run_jobs(*open_cpu_runner(game(), {Profile{}}, 1), jobs));
  EXPECT_GT(first.counts().lookups, 0);
  EXPECT_LT(first.counts().lookups, whole->counts().lookups);
}

TEST_P(OnDevice, TwoHalvesOfADeviceEachFieldATeam) {
  std::vector<std::unique_ptr<GpuOffload>> halves(2);
  for (auto& half : halves) half = open_offload(backend(0.5), {}, {{}, 1}, expect_no_message);
  const auto whole = combine(std::move(halves));
  Job job = job_for(GameRecord(game().rules()), JobKind::kSelective, shallow_depth());
  job.scope = TableScope::kShared;
  job.selectivity.pruning = false;
  job.team_size = whole->begin(job.state).team_size;
  ASSERT_TRUE(whole->try_submit(job));
  for (int teams = 0; teams < 2; std::this_thread::sleep_for(Milliseconds(1))) {
    whole->pump();
    JobResult result;
    if (!whole->try_collect(result) || !result.is_final) continue;
    EXPECT_EQ(result.score, minimax_value(job));
    ++teams;
  }
  whole->end();
}

std::vector<const GameModule*> searched_games() {
  std::vector<const GameModule*> games = affordable_games();
  std::erase_if(games, [](const GameModule* game) { return game->search_style().is_monte_carlo; });
  return games;
}

INSTANTIATE_TEST_SUITE_P(Games, OnDevice,
                         ::testing::Combine(::testing::ValuesIn(searched_games()),
                                            ::testing::Bool()),
                         [](const auto& test) {
                           std::string name(std::get<0>(test.param)->rules().name());
                           std::ranges::replace(name, '-', '_');
                           return name + (std::get<1>(test.param) ? "_gpu" : "_host");
                         });

class Faults : public ::testing::Test {
 protected:
  const GameModule& game_ = find_game("chess");
  std::vector<std::string> messages_;
  Notify notify_ = [this](const std::string& message) { messages_.push_back(message); };
};

TEST_F(Faults, ABatchLosesNoJobToAFault) {
  const std::vector<Job> jobs = random_jobs(game_, 100, JobKind::kSelective, 60, 1000);
  const auto runner = open_batch_runner(
      open_host_backend(game_, {.nanoseconds_per_step = 10'000'000, .slices_before_fault = 3}),
      game_, {Profile{}}, {{}, jobs[0]}, notify_);
  expect_same_results(run_jobs(*runner, jobs),
                      run_jobs(*open_cpu_runner(game_, {Profile{}}, 1), jobs));
  EXPECT_GT(runner->counts().cpu_jobs, 0);
  EXPECT_EQ(messages_,
            std::vector<std::string>{"the GPU failed (an injected fault); going on with the CPU"});
}

TEST_F(Faults, TheCpuPlaysOnAfterAFaultInMidSearch) {
  const auto offload = open_offload(open_host_backend(game_, {.slices_before_fault = 2}), Profile{},
                                    {{}, 1}, notify_);
  ParallelSearch search(game_, Profile{});
  SearchSignals signals;
  const GameRecord record(game_.rules());
  const SearchReport first =
      search.run(record, {}, signals, offload.get(),
                 [&](const SearchReport&) { signals.stop = !messages_.empty(); });
  SearchLimits limits;
  limits.depth = 5;
  const SearchReport second = search.run(record, limits, SearchSignals{}, offload.get(), {});
  EXPECT_FALSE(first.lines[0].moves.empty());
  EXPECT_EQ(second.lines[0].depth, Depth(5));
  EXPECT_FALSE(second.offload.has_value());
  EXPECT_EQ(messages_.size(), 1);
}

TEST_F(Faults, ShortMemoryShrinksTheTableAndNoMemoryIsAnError) {
  open_offload(open_host_backend(game_, {.memory_bytes = 16 << 20}), Profile{}, {{}, 900'000},
               notify_);
  ASSERT_EQ(messages_.size(), 1);
  EXPECT_TRUE(messages_[0].starts_with("the GPU has no room for a GpuHash of 900000 MiB"));
  EXPECT_THROW(
      open_offload(open_host_backend(game_, {.memory_bytes = 1 << 20}), Profile{}, {}, notify_),
      GpuError);
}

TEST_F(Faults, ShortMemoryShrinksPrivateTablesAndKeepsEveryMultiprocessor) {
  std::vector<Job> jobs = random_jobs(game_, 40, JobKind::kSelective, 60, 200);
  const std::vector<JobResult> expected = run_jobs(*open_cpu_runner(game_, {Profile{}}, 1), jobs);
  const Job largest = job_for(GameRecord(game_.rules()), JobKind::kSelective, 14);
  const auto open = [&](size_t memory_bytes) {
    return open_batch_runner(open_host_backend(game_, {.memory_bytes = memory_bytes}), game_,
                             {Profile{}}, {{}, largest}, notify_);
  };
  auto runner = open(48 << 20);
  ASSERT_EQ(messages_.size(), 1);
  EXPECT_TRUE(messages_[0].ends_with("KiB, and results can differ from the CPU's")) << messages_[0];
  // Jobs whose own tables are no larger do not notice.
  expect_same_results(run_jobs(*runner, jobs), expected);

  // These ask for the largest tables, and are soon over.
  const GameRecord mate = game_at(game_.rules(), "7k/8/6K1/8/8/8/8/R7 w - -");
  jobs.assign(70, job_for(mate, JobKind::kSelective, 12));
  const std::vector<JobResult> results = run_jobs(*runner, jobs);
  expect_same_results(results, std::vector<JobResult>(jobs.size(), results[0]));
  EXPECT_TRUE(is_proven_win(results[0].score));
  EXPECT_EQ(runner->counts().cpu_jobs, 0);

  // Only when the tables can shrink no further do multiprocessors go, and then not in silence.
  for (size_t bytes = 48 << 20; !messages_.back().ends_with("only 1 of 2 multiprocessors work");)
    open(bytes = bytes * 3 / 4);
  EXPECT_NE(messages_.back().find("a table of 16 KiB"), std::string::npos) << messages_.back();
}

TEST_F(Faults, APositionWithTooManyMenGoesToTheCpu) {
  const GameRecord crowded =
      game_at(game_.rules(), "rnbqkbnr/pppppppp/2pppp2/8/8/2PPPP2/PPPPPPPP/RNBQKBNR w KQkq -");
  const std::vector<Job> jobs{job_for(crowded, JobKind::kSelective, 4)};
  const auto runner =
      open_batch_runner(open_host_backend(game_), game_, {Profile{}}, {{}, jobs[0]}, notify_);
  EXPECT_EQ(run_jobs(*runner, jobs)[0].depth, Depth(4));
  EXPECT_EQ(runner->counts().cpu_jobs, 1);
  EXPECT_EQ(open_offload(open_host_backend(game_), Profile{}, {{}, 1}, notify_)
                ->begin(crowded.state())
                .team_size,
            0);
}

TEST(EntryRing, TellsUnwrittenLappedAndTornRecords) {
  const auto ring = std::make_unique<EntryRing>();
  const uint64_t key = mix_bits(7);
  const TableEntry entry(key, Move(5), Score(-3), Depth(9), Bound::kLower, true);
  KeyedEntry read{};
  EXPECT_EQ(ring->read(3, read), -1);
  ring->write(3 + 2 * EntryRing::kSize, {key, entry});
  EXPECT_EQ(ring->read(3, read), 2);
  EXPECT_EQ(read.key, key);
  EXPECT_EQ(read.entry.word(), entry.word());
  EXPECT_EQ(ring->read(3 + 3 * EntryRing::kSize, read), -1);
  ring->records[3].second =
      TableEntry(mix_bits(8), Move(5), Score(-3), Depth(9), Bound::kLower, true).word();
  EXPECT_EQ(ring->read(3, read), -1);
}

}  // namespace
}  // namespace foxhound::testing
