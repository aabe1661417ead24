#include "protocol/service/analysis/analysis.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "engine/search/jobs/cpu_runner.hpp"
#include "eval/registry/catalog.hpp"
#include "protocol/service/reporting/json.hpp"
#include "tests/support/playouts.hpp"

namespace foxhound {
namespace {

using JsonLines = std::vector<std::string>;

// Gives each job its id as a node count, in random order. Job 0 ends only when no other job comes.
class ShufflingRunner final : public JobRunner {
 public:
  size_t appetite() const override { return 5; }

  bool try_submit(const Job& job) override {
    if (running_.size() == appetite()) return false;
    if (job.id != 0) running_.push_back(job.id);
    submitted_while_held += holds_first_ ? 1 : 0;
    return true;
  }

  bool try_collect(JobResult& result) override {
    if (running_.empty()) return false;
    std::swap(running_[random_() % running_.size()], running_.back());
    result = {};
    result.id = running_.back();
    result.nodes = result.id;
    running_.pop_back();
    return true;
  }

  void wait() override {
    if (holds_first_ && submitted_while_held > 1000) {
      holds_first_ = false;
      running_.push_back(0);
    }
  }

  size_t submitted_while_held = 0;

 private:
  std::vector<uint64_t> running_;
  bool holds_first_ = true;
  std::mt19937 random_{1};
};

JsonLines analysis_of(const JsonLines& input, const Rules& rules, JobRunner& runner,
                      const Job& job = {}) {
  std::string text;
  for (const std::string& line : input) text += line + '\n';
  AnalysisFeed feed([&](const std::stop_token& /*stop*/) { return open_memory(text); }, rules);
  std::string json;
  AnalysisSinks sinks;
  sinks.write = [&](const OutputBatch& batch) { json += batch.text; };
  const AnalysisTotals totals = analyze_positions(feed, runner, {job}, OutputFormat::kJson, sinks);
  JsonLines output;
  LineReader lines(open_memory(json));
  while (const auto line = lines.next()) output.emplace_back(*line);
  EXPECT_EQ(totals.positions + totals.bad_records, output.size());
  return output;
}

JsonLines positions_of_a_random_game(const Rules& rules, std::mt19937& random) {
  JsonLines positions;
  for (PackedState state = rules.start(); positions.size() < 30 && rules.has_moves(state);) {
    const std::vector<Move> moves = rules.legal_moves(state);
    rules.play(state, moves[random() % moves.size()]);
    positions.push_back(rules.format_position(state));
  }
  return positions;
}

TEST(Analysis, WritesInInputOrderThroughABoundedWindow) {
  JsonLines input(20'000, "1h1h1h1h/8/8/8/8/8/8/4F3 f");
  input[7] = "bad";
  ShufflingRunner runner;
  const JsonLines output = analysis_of(input, find_game("fox-and-hounds").rules(), runner);
  ASSERT_EQ(output.size(), input.size());
  for (size_t id = 0; id < output.size(); ++id) {
    if (id == 7) continue;
    ASSERT_TRUE(output[id].ends_with(R"("nodes":)" + std::to_string(id) + "}")) << output[id];
  }
  EXPECT_TRUE(output[7].starts_with(R"({"line":8,"error":")"));
  EXPECT_LT(runner.submitted_while_held, input.size() / 2);
}

TEST(Analysis, ResultsDependOnNeitherOrderNorBatchNorThreads) {
  std::mt19937 random(1);
  Job job;
  for (const GameModule* game : all_games()) {
    job.node_limit = game->search_style().is_monte_carlo ? 2 : 500;
    const auto analyse = [&](const JsonLines& input, int threads) {
      const auto runner = open_cpu_runner(*game, {game->default_profile()}, threads);
      return analysis_of(input, game->rules(), *runner, job);
    };
    const JsonLines input = positions_of_a_random_game(game->rules(), random);
    const JsonLines expected = analyse(input, 1);
    ASSERT_EQ(expected.size(), input.size());
    EXPECT_EQ(analyse({input.rbegin(), input.rend()}, 3),
              JsonLines(expected.rbegin(), expected.rend()));
    EXPECT_EQ(analyse({input.back()}, 2), JsonLines{expected.back()});
  }
}

std::vector<SearchLine> lines_of(PositionSearch search, JobRunner& runner) {
  for (Job job; !search.is_done();) {
    search.next_job(job);
    search.take(testing::run_jobs(runner, {job}).front());
  }
  return search.analysis().lines;
}

// The starts of the cubes and of Go have more moves than a job can list either way.
TEST(Analysis, SeveralLinesAreTheBestMovesWithTheirOwnValues) {
  for (const GameModule* game : all_games()) {
    const Rules& rules = game->rules();
    SCOPED_TRACE(rules.name());
    const bool is_exact = !game->search_style().is_monte_carlo;
    const auto runner = open_cpu_runner(*game, {game->default_profile()}, 1);
    GameRecord record(rules);
    record.play(rules.legal_moves(record.state()).front());
    const std::vector<Move> legal = rules.legal_moves(record.state());
    AnalysisSettings settings{.pattern = {}, .lines = 40};
    settings.pattern.depth = Depth(2);
    settings.pattern.node_limit = is_exact ? kNoNodeLimit : 1;
    settings.pattern.selectivity.pruning = false;

    std::set<Move> first_moves;
    std::vector<Score> scores;
    for (const SearchLine& line : lines_of({record, settings}, *runner)) {
      first_moves.insert(line.moves.at(0));
      scores.push_back(line.score);
    }
    EXPECT_EQ(first_moves.size(), std::min<size_t>(legal.size(), 40));
    if (!is_exact) continue;
    std::vector<Score> values;
    for (const Move move : legal) {
      PackedState next = record.state();
      rules.play(next, move);
      const auto evaluate = [&](const PackedState& state) {
        return game->evaluate(state, game->default_profile());
      };
      values.push_back(-testing::reference_minimax(rules, next, {}, 1, evaluate, 1).score);
    }
    std::ranges::sort(values, std::greater{});
    values.resize(first_moves.size());
    EXPECT_EQ(scores, values);
  }
}

TEST(Analysis, JsonStringsAreAsciiWhateverTheBytes) {
  EXPECT_EQ(Json("a\"\\\n\u2028é😀").text(), R"("a\"\\\n\u2028\u00e9\ud83d\ude00")");
  EXPECT_EQ(Json("Caf\xE9 \x80").text(), R"("Caf\u00e9 \u20ac")");
}

}  // namespace
}  // namespace foxhound
