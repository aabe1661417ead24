#include "engine/search/jobs/cpu_runner.hpp"

#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "engine/search/jobs/run_job.hpp"

namespace foxhound {
namespace {

// A private job's table and history.
class JobMemory {
 public:
  void adopt(SeriesMemory memory) { adopted_ = std::move(memory); }

  void lend_to(const Job& job, WorkerLinks& links) {
    const PrivateSizes sizes = PrivateSizes::of(job);
    const size_t counter_count = History::counters_for(sizes.continuation);
    SeriesMemory adopted = std::exchange(adopted_, {});
    // A GPU that is short of memory has smaller tables, which are no use here.
    if (!job.series.starts_empty() && adopted.buckets.size() >= sizes.buckets &&
        adopted.counters.size() >= counter_count) {
      table_.assign(adopted.buckets.data(), sizes.buckets);
      counters_ = std::move(adopted.counters);
      counters_.resize(counter_count);
    } else if (job.series.starts_empty() || !adopted.buckets.empty() ||
               counters_.size() != counter_count) {
      table_.reset(sizes.buckets);
      counters_.assign(counter_count, 0);
    }
    table_.set_generation(job.series.turn);
    links.table = &table_;
    links.history = History(counters_.data(), sizes.continuation);
  }

 private:
  Table table_{sizeof(TableBucket)};
  std::vector<int16_t> counters_;
  SeriesMemory adopted_;
};

// One thread's means to run jobs.
class JobBench {
 public:
  JobBench(const GameModule& game, const std::vector<Profile>& profiles)
      : rules_(game.rules()), profiles_(profiles) {
    for (const Profile& profile : profiles) workers_.push_back(game.make_worker(profile));
  }

  JobResult run(const Job& job, JobMemory& memory, const std::stop_token& stop) {
    Worker& worker = *workers_.at(job.profile);
    links_.tuned = Tuned(job.tunables.or_else(&profiles_[job.profile].tunables));
    if (!uses_minimax(job)) memory.lend_to(job, links_);
    const std::vector<Move> root_moves = job.root_moves.allowed_in(rules_, job.state);
    links_.root_moves = root_moves;
    return run_job(job, worker, *stack_, links_, stop);
  }

 private:
  const Rules& rules_;
  const std::vector<Profile>& profiles_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::unique_ptr<CpuStack> stack_ = std::make_unique<CpuStack>();
  WorkerLinks links_;
};

class CpuRunner final : public ThreadRunner {
 public:
  CpuRunner(const GameModule& game, std::vector<Profile> profiles, int threads)
      : profiles_(std::move(profiles)) {
    for (int i = 0; i < threads; ++i) {
      threads_.emplace_back([this, bench = std::make_unique<JobBench>(game, profiles_)](
                                const std::stop_token& stop) { work(*bench, stop); });
    }
  }

  size_t appetite() const override { return 8 * threads_.size(); }
  size_t threads() const override { return threads_.size(); }

  void adopt_series(uint32_t place, std::vector<SeriesMemory> memories) override {
    for (size_t profile = 0; profile < memories.size(); ++profile)
      kept_at(place, static_cast<uint8_t>(profile)).adopt(std::move(memories[profile]));
  }

 private:
  void work(JobBench& bench, const std::stop_token& stop) {
    JobMemory scratch;
    while (const std::optional<Job> job = take(stop)) {
      JobMemory& memory = job->series.exists() ? kept_at(job->series.place, job->profile) : scratch;
      deliver(bench.run(*job, memory, stop));
    }
  }

  JobMemory& kept_at(uint32_t place, uint8_t profile) {
    const std::lock_guard lock(kept_mutex_);
    return kept_[{place, profile}];
  }

  std::vector<Profile> profiles_;
  std::mutex kept_mutex_;
  std::map<std::pair<uint32_t, uint8_t>, JobMemory> kept_;  // By place and profile.
  std::vector<std::jthread> threads_;  // Last, so that they end before the rest does.
};

}  // namespace

std::unique_ptr<JobRunner> open_cpu_runner(const GameModule& game, std::vector<Profile> profiles,
                                           int threads) {
  if (const MonteCarloSearch* search = game.monte_carlo())
    return search->open_cpu_runner(game, std::max(threads, 1));
  return open_thread_runner(game, std::move(profiles), threads);
}

std::unique_ptr<ThreadRunner> open_thread_runner(const GameModule& game,
                                                 std::vector<Profile> profiles, int threads) {
  return std::make_unique<CpuRunner>(game, std::move(profiles), std::max(threads, 1));
}

}  // namespace foxhound
