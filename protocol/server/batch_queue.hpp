#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "engine/search/jobs/game_module.hpp"
#include "engine/search/jobs/job.hpp"
#include "engine/search/jobs/limits.hpp"
#include "protocol/server/metrics.hpp"
#include "protocol/service/devices/chosen_runner.hpp"

namespace foxhound::server {

// One game's short jobs from all clients, first come first served. A connection has one job at a
// time, which makes that fair. Any thread may call it.
class BatchQueue {
 public:
  using Open = std::function<ChosenRunner(const GameModule& game, const Job& largest_job)>;
  // Runs on the queue's own thread, and may do so after `withdraw`.
  using Done = std::function<void(const JobResult&)>;
  using JobNumber = uint64_t;

  BatchQueue(const GameModule& game, Open open, int threads, Metrics& metrics);

  // Otherwise the first job does. Call it before any job. Throws what `open` does.
  void open_now();

  bool is_on_gpu() const { return is_on_gpu_; }
  uint64_t most_nodes() const { return most_nodes_; }
  // How many jobs run at once.
  size_t width() const { return width_; }
  // The size of a job that should be back in that time, at the present load.
  uint64_t nodes_within(Clock::duration time) const;

  // The result has the job's id.
  JobNumber submit(const Job& job, Done done);
  // Drops the job, unless the device has it.
  void withdraw(JobNumber number);

 private:
  struct Entry {
    Job job;
    Done done;
  };
  using Entries = std::map<JobNumber, Entry>;

  void work(const std::stop_token& stop);
  void feed(Entries& running);
  bool collect(Entries& running);
  void count_jobs(int change);

  const GameModule& game_;
  Open open_;
  int threads_;
  Metrics& metrics_;
  uint64_t most_nodes_;
  std::unique_ptr<JobRunner> runner_;
  uint64_t running_nodes_ = 0;  // The limits of the jobs that the runner has.
  std::atomic<bool> is_on_gpu_{false};
  std::atomic<size_t> width_;
  std::atomic<int64_t> unfinished_{0};

  std::mutex mutex_;
  std::condition_variable_any has_jobs_;
  Entries waiting_;
  JobNumber last_number_ = 0;
  std::jthread thread_;
};

}  // namespace foxhound::server
