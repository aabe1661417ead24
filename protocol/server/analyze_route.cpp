// POST /analyze and /review: the batch analyser and the reviewer, on the server's shared devices.
#include <unordered_map>

#include "engine/search/jobs/cpu_runner.hpp"
#include "engine/search/jobs/job_queue.hpp"
#include "eval/registry/catalog.hpp"
#include "protocol/server/routes.hpp"
#include "protocol/service/analysis/analysis.hpp"
#include "protocol/service/review/review.hpp"

namespace foxhound::server {
namespace {

// A request's share of a game's batches: one round of jobs at a time, so that moves get between.
class BatchShare final : public JobRunner {
 public:
  explicit BatchShare(BatchQueue& batches) : batches_(batches) {}
  ~BatchShare() override {
    for (const auto& [id, number] : numbers_) batches_.withdraw(number);
  }

  size_t appetite() const override { return 2 * batches_.width(); }

  bool try_submit(const Job& job) override {
    if (numbers_.size() >= appetite()) return false;
    numbers_[job.id] =
        batches_.submit(job, [inbox = inbox_](const JobResult& result) { inbox->deliver(result); });
    return true;
  }

  bool try_collect(JobResult& result) override {
    return inbox_->try_collect(result) && numbers_.erase(result.id) > 0;
  }

  void wait() override { inbox_->wait(); }

 private:
  struct Inbox final : JobQueue {
    using JobQueue::deliver;
    size_t appetite() const override { return 0; }
  };

  BatchQueue& batches_;
  std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
  std::unordered_map<uint64_t, BatchQueue::JobNumber> numbers_;  // By job id.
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

AnalysisSettings requested_search(const HttpRequest& request, const GameModule& game,
                                  const Services& services) {
  constexpr int64_t kMostNodes = 1'000'000'000;
  AnalysisSettings settings;
  if (const auto nodes = request.integer("nodes", 1, kMostNodes))
    settings.pattern.node_limit = *nodes;
  if (const auto depth = request.integer("depth", 1, plies(kJobMaxDepth)))
    settings.pattern.depth = Depth(*depth);
  settings.lines = static_cast<int>(request.integer("lines", 1, kMaxMoves).value_or(0));
  settings.tablebase = services.tablebase(game);
  return settings;
}

bool has_limit(const HttpRequest& request) {
  return request.text("nodes") || request.text("depth");
}

OutputFormat requested_format(const HttpRequest& request) {
  const std::string name = request.text("format").value_or("json");
  for (const OutputFormat format : {OutputFormat::kJson, OutputFormat::kCsv, OutputFormat::kPgn}) {
    if (name == kOutputFormatNames[static_cast<int>(format)]) return format;
  }
  throw InputError("format is " + in_quotes(name) + ", not json, csv or pgn");
}

// One request's feed, runner and answer.
class ServedBatch {
 public:
  ServedBatch(HttpRequest& request, Services& services, HttpStream& stream, const GameModule& game,
              PgnPositions wanted, const Job& largest_job)
      : feed([&](const std::stop_token& /*stop*/) { return open_body(request); }, game.rules(),
             wanted),
        is_shared_(largest_job.node_limit <= services.batches(game).most_nodes()),
        services_(services),
        stream_(stream),
        runner_(is_shared_
                    ? std::make_unique<BatchShare>(services.batches(game))
                    : open_cpu_runner(game, {services.profile(game)}, services.options().threads),
                stream) {}

  template <class Search>
  void answer(std::string_view content_type, std::string beginning, Search search) {
    std::string first_warning;
    bool has_written = false;
    AnalysisSinks sinks{[&](const OutputBatch& batch) {
      stream_.write(content_type, std::exchange(beginning, {}) + batch.text);
      has_written = true;
    }};
    sinks.warn = [&](int64_t line, const std::string& message) {
      if (first_warning.empty()) first_warning = "line " + std::to_string(line) + ": " + message;
    };
    const AnalysisTotals totals = search(runner_, sinks);
    if (!is_shared_) services_.metrics().cpu_nodes += static_cast<int64_t>(totals.nodes);
    feed.check_ending();
    if (!has_written)
      throw InputError(first_warning.empty() ? "the body holds no position" : first_warning);
  }

  AnalysisFeed feed;

 private:
  bool is_shared_;
  Services& services_;
  HttpStream& stream_;
  WatchedRunner runner_;
};

void answer_review(HttpRequest& request, Services& services, HttpStream& stream,
                   const ReviewSettings& settings, ReviewForm form) {
  ServedBatch batch(request, services, stream, settings.game, PgnPositions::kAllThenScript,
                    settings.largest_job());
  batch.answer(form.format == OutputFormat::kPgn ? "application/x-chess-pgn" : kJsonLinesType, "",
               [&](JobRunner& runner, const AnalysisSinks& sinks) {
                 return review_games(batch.feed, runner, settings, form, sinks);
               });
}

}  // namespace

void post_analyze(HttpRequest& request, Services& services, HttpStream& stream) {
  request.allow_only({"game", "nodes", "depth", "lines", "format"});
  const GameModule& game = find_game(request.text("game").value_or("chess"));
  const AnalysisSettings settings = requested_search(request, game, services);
  if (!has_limit(request)) throw InputError("give ?nodes=N or ?depth=D to limit the search");
  const OutputFormat format = requested_format(request);
  if (format == OutputFormat::kPgn)
    return answer_review(request, services, stream, {game, settings, false}, {format});
  const bool is_csv = format == OutputFormat::kCsv;
  ServedBatch batch(request, services, stream, game, PgnPositions::kBeforeEachMove,
                    settings.pattern);
  batch.answer(is_csv ? "text/csv; charset=utf-8" : kJsonLinesType,
               is_csv ? csv_header(settings.lines > 0) : "",
               [&](JobRunner& runner, const AnalysisSinks& sinks) {
                 return analyze_positions(batch.feed, runner, settings, format, sinks);
               });
}

void post_review(HttpRequest& request, Services& services, HttpStream& stream) {
  request.allow_only({"nodes", "depth"});
  const GameModule& game = find_game("chess");
  AnalysisSettings settings = requested_search(request, game, services);
  if (!has_limit(request)) settings.pattern.node_limit = kUsualReviewNodes;
  answer_review(request, services, stream, {game, settings, false}, {.json_has_pgn = true});
}

}  // namespace foxhound::server
