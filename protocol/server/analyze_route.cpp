// POST /analyze: the batch analyser, on the server's shared devices.
#include <unordered_map>

#include "engine/search/jobs/cpu_runner.hpp"
#include "engine/search/jobs/job_queue.hpp"
#include "eval/registry/catalog.hpp"
#include "protocol/server/routes.hpp"
#include "protocol/service/analysis/analysis.hpp"

namespace foxhound::server {
namespace {

// A request's share of a game's batches: one round of jobs at a time, so that moves get between.
class BatchShare final : public JobRunner {
 public:
  explicit BatchShare(BatchQueue& batches) : batches_(batches) {}
  ~BatchShare() override {
    for (const auto& [id, ticket] : tickets_) batches_.withdraw(ticket);
  }

  size_t appetite() const override { return 2 * batches_.width(); }

  bool try_submit(const Job& job) override {
    if (tickets_.size() >= appetite()) return false;
    tickets_[job.id] =
        batches_.submit(job, [inbox = inbox_](const JobResult& result) { inbox->deliver(result); });
    return true;
  }

  bool try_collect(JobResult& result) override {
    return inbox_->try_collect(result) && tickets_.erase(result.id) > 0;
  }

  void wait() override { inbox_->wait(); }

 private:
  struct Inbox final : JobQueue {
    using JobQueue::deliver;
    size_t appetite() const override { return 0; }
  };

  BatchQueue& batches_;
  std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
  std::unordered_map<uint64_t, BatchQueue::Ticket> tickets_;  // By job id.
};

// Throws out of the analysis once its client has gone or its time is up.
class WatchedRunner final : public JobRunner {
 public:
  WatchedRunner(std::unique_ptr<JobRunner> runner, const HttpStream& stream)
      : runner_(std::move(runner)), stream_(stream) {}

  size_t appetite() const override { return runner_->appetite(); }
  bool try_submit(const Job& job) override { return runner_->try_submit(job); }
  void wait() override { runner_->wait(); }

  bool try_collect(JobResult& result) override {
    stream_.check_client();
    if (Clock::now() > deadline_)
      throw InputError("an analysis may take " + std::to_string(kLongestAnalysis.count()) +
                       " minutes");
    return runner_->try_collect(result);
  }

 private:
  std::unique_ptr<JobRunner> runner_;
  const HttpStream& stream_;
  Clock::time_point deadline_ = Clock::now() + kLongestAnalysis;
};

AnalysisSettings requested_analysis(const HttpRequest& request) {
  constexpr int64_t kMostNodes = 1'000'000'000;
  request.allow_only({"game", "nodes", "depth", "lines"});
  const auto nodes = request.integer("nodes", 1, kMostNodes);
  const auto depth = request.integer("depth", 1, plies(kJobMaxDepth));
  if (!nodes && !depth) throw InputError("give ?nodes=N or ?depth=D to limit the search");
  AnalysisSettings settings;
  if (nodes) settings.pattern.node_limit = *nodes;
  if (depth) settings.pattern.depth = Depth(*depth);
  settings.lines = static_cast<int>(request.integer("lines", 1, kMaxMoves).value_or(0));
  return settings;
}

std::unique_ptr<JobRunner> runner_for(const Job& job, const GameModule& game, Services& services) {
  BatchQueue& batches = services.batches(game);
  if (job.node_limit <= batches.most_nodes()) return std::make_unique<BatchShare>(batches);
  return open_cpu_runner(game, {services.profile(game)}, services.options().threads);
}

}  // namespace

void post_analyze(HttpRequest& request, Services& services, HttpStream& stream) {
  const AnalysisSettings settings = requested_analysis(request);
  const GameModule& game = find_game(request.text("game").value_or("chess"));
  AnalysisFeed feed([&](const std::stop_token& /*stop*/) { return open_body(request); },
                    game.rules());
  WatchedRunner runner(runner_for(settings.pattern, game, services), stream);
  const AnalysisSinks sinks{[&](std::string_view lines, const AnalysisTotals& /*totals*/) {
                              stream.write("application/x-ndjson", lines);
                            },
                            [](int64_t /*line*/, const std::string& /*repair*/) {}};
  const AnalysisTotals totals = analyze_positions(feed, runner, settings, sinks);
  if (settings.pattern.node_limit > services.batches(game).most_nodes())
    services.metrics().cpu_nodes += static_cast<int64_t>(totals.nodes);
  feed.check_ending();
  if (totals.positions + totals.bad_records == 0) throw InputError("the body holds no position");
}

}  // namespace foxhound::server
