#include "protocol/server/batch_queue.hpp"

#include "engine/search/jobs/cpu_runner.hpp"
#include "protocol/server/limits.hpp"
#include "protocol/service/reporting/log.hpp"

namespace foxhound::server {

BatchQueue::BatchQueue(const GameModule& game, Open open, int threads, Metrics& metrics)
    : game_(game),
      open_(std::move(open)),
      threads_(threads),
      metrics_(metrics),
      most_nodes_(game.search_style().is_monte_carlo ? kMostBatchedPlayouts : kMostBatchedNodes),
      width_(threads),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

void BatchQueue::open_now() {
  Job largest;
  largest.node_limit = most_nodes_;
  ChosenRunner device = open_(game_, largest);
  is_on_gpu_ = device.used().has_gpu;
  runner_ = std::move(device.jobs);
  if (is_on_gpu_) width_ = greater<size_t>(runner_->appetite() / 4, 1);
}

uint64_t BatchQueue::nodes_within(Clock::duration time) const {
  // Generous times for the largest job, on a warp of a full card and on a thread.
  const std::chrono::duration<double> largest_time = Milliseconds(is_on_gpu_ ? 600 : 60);
  const double rounds = 1 + static_cast<double>(unfinished_) / static_cast<double>(width_);
  const double share = clamped(time / (largest_time * rounds), 0.0, 1.0);
  return greater<uint64_t>(static_cast<uint64_t>(share * static_cast<double>(most_nodes_)), 1);
}

void BatchQueue::count_jobs(int change) {
  unfinished_ += change;
  metrics_.waiting_jobs += change;
}

BatchQueue::JobNumber BatchQueue::submit(const Job& job, Done done) {
  const std::lock_guard lock(mutex_);
  waiting_.emplace_hint(waiting_.end(), ++last_number_, Entry{job, std::move(done)});
  count_jobs(1);
  has_jobs_.notify_one();
  return last_number_;
}

void BatchQueue::withdraw(JobNumber number) {
  const std::lock_guard lock(mutex_);
  if (waiting_.erase(number) > 0) count_jobs(-1);
}

void BatchQueue::work(const std::stop_token& stop) {
  Entries running;
  while (!stop.stop_requested()) {
    if (running.empty()) {
      std::unique_lock lock(mutex_);
      if (!has_jobs_.wait(lock, stop, [this] { return !waiting_.empty(); })) return;
    }
    try {
      if (!runner_) open_now();
    } catch (const std::exception& error) {
      log_warning(std::string(game_.rules().name()) + " goes on with the CPU: " + error.what());
      runner_ = open_cpu_runner(game_, {game_.default_profile()}, threads_);
    }
    feed(running);
    if (!collect(running) && !running.empty()) runner_->wait();
  }
}

// The runner gets no more than keeps it busy. The rest wait here, where they can be withdrawn.
void BatchQueue::feed(Entries& running) {
  while (running.size() < runner_->appetite() && running_nodes_ < 2 * width_ * most_nodes_) {
    std::unique_lock lock(mutex_);
    if (waiting_.empty()) return;
    Job job = waiting_.begin()->second.job;
    job.id = waiting_.begin()->first;
    Entries::node_type entry = waiting_.extract(waiting_.begin());
    lock.unlock();
    if (!runner_->try_submit(job)) {
      lock.lock();
      waiting_.insert(std::move(entry));
      return;
    }
    running_nodes_ += job.node_limit;
    running.insert(std::move(entry));
  }
}

bool BatchQueue::collect(Entries& running) {
  const size_t before = running.size();
  for (JobResult result; runner_->try_collect(result);) {
    const Entries::node_type entry = running.extract(result.id);
    result.id = entry.mapped().job.id;
    running_nodes_ -= entry.mapped().job.node_limit;
    (is_on_gpu_ ? metrics_.gpu_nodes : metrics_.cpu_nodes) += static_cast<int64_t>(result.nodes);
    count_jobs(-1);
    entry.mapped().done(result);
  }
  return running.size() < before;
}

}  // namespace foxhound::server
