// The server's counts. Any thread may change them.
#pragma once

#include <atomic>
#include <chrono>
#include <string>

namespace foxhound::server {

class Metrics {
 public:
  using Count = std::atomic<int64_t>;

  Count connections{0};
  Count waiting_jobs{0};
  Count busy_engines{0};
  Count refusals{0};
  Count cancelled_searches{0};
  Count cpu_nodes{0};
  Count gpu_nodes{0};

  void count_answer(std::chrono::duration<double> wait);

  std::string prometheus_text() const;

 private:
  static constexpr double kBucketSeconds[] = {0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10};

  Count answers_[std::size(kBucketSeconds) + 1] = {};
  Count answer_microseconds_{0};
};

}  // namespace foxhound::server
