#pragma once

#include <optional>

#include "engine/core/portable.hpp"

namespace foxhound::gpu {

// Measures how long a device's thread or warp takes over a job.
class Pace {
 public:
  explicit Pace(size_t width) : width_(width) {}

  size_t width() const { return width_; }
  size_t unfinished() const { return unfinished_; }

  void start() { ++unfinished_; }
  void finish() {
    --unfinished_;
    ++finished_;
  }
  void pass(double seconds) {
    busy_seconds_ += unfinished_ > 0 ? seconds : 0;
    job_seconds_ += seconds * static_cast<double>(running());
  }

  // The mean, once enough has been seen.
  std::optional<double> seconds_per_job() const {
    constexpr double kLongEnough = 0.05;
    if (busy_seconds_ < kLongEnough || finished_ < greater<size_t>(running(), 1))
      return std::nullopt;
    return job_seconds_ / static_cast<double>(finished_);
  }

 private:
  size_t running() const { return lesser(unfinished_, width_); }

  size_t width_;
  size_t unfinished_ = 0;
  size_t finished_ = 0;
  double busy_seconds_ = 0;
  double job_seconds_ = 0;
};

}  // namespace foxhound::gpu
