#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <stop_token>

#include "engine/search/jobs/job.hpp"
#include "engine/search/jobs/limits.hpp"

namespace foxhound {

// A runner whose jobs are taken by its own threads.
class JobQueue : public JobRunner {
 public:
  bool try_submit(const Job& job) final {
    constexpr size_t kMostWaiting = 1 << 16;
    {
      const std::lock_guard lock(mutex_);
      if (jobs_.size() + results_.size() >= kMostWaiting) return false;
      jobs_.push_back(job);
    }
    has_jobs_.notify_one();
    return true;
  }

  bool try_collect(JobResult& result) final {
    const std::lock_guard lock(mutex_);
    if (results_.empty()) return false;
    result = results_.front();
    results_.pop_front();
    return true;
  }

  void wait() final {
    std::unique_lock lock(mutex_);
    has_results_.wait_for(lock, Milliseconds(2), [&] { return !results_.empty(); });
  }

 protected:
  // Nothing once `stop` is requested, or if there is no job and it is not to wait for one.
  std::optional<Job> take(const std::stop_token& stop, bool waits = true) {
    std::unique_lock lock(mutex_);
    if (waits) has_jobs_.wait(lock, stop, [&] { return !jobs_.empty(); });
    if (jobs_.empty() || stop.stop_requested()) return std::nullopt;
    const Job job = jobs_.front();
    jobs_.pop_front();
    return job;
  }

  void deliver(const JobResult& result) {
    const std::lock_guard lock(mutex_);
    results_.push_back(result);
    has_results_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any has_jobs_;
  std::condition_variable has_results_;
  std::deque<Job> jobs_;
  std::deque<JobResult> results_;
};

}  // namespace foxhound
