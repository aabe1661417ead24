#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/search/jobs/job.hpp"
#include "engine/search/jobs/limits.hpp"

namespace foxhound::server {

// What has come of a search since its client's thread last looked.
struct News {
  std::vector<std::string> notes;
  std::optional<JobResult> job_result;
  std::optional<SearchReport> report;  // The latest.
  std::optional<std::string> perft_lines;
  bool is_finished = false;
};

// Carries news from the thread that searches. It may outlive the client.
class Mailbox {
 public:
  explicit Mailbox(std::function<void()> wake) : wake_(std::move(wake)) {}

  template <class Change>
  void post(Change change) {
    {
      const std::lock_guard lock(mutex_);
      change(news_);
    }
    wake_();
  }

  void note(const std::string& message) {
    post([&](News& news) { news.notes.push_back(message); });
  }

  News take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(news_, {});
  }

 private:
  std::function<void()> wake_;
  std::mutex mutex_;
  News news_;
};

}  // namespace foxhound::server
