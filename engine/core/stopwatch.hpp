#pragma once

#include <chrono>

namespace foxhound {

// The age of a long run, and a beat for its chores.
class RunTimer {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  // True if `period` seconds have passed since it was last true.
  bool beats(double period) {
    const double now = seconds();
    if (now - last_beat_ < period) return false;
    last_beat_ = now;
    return true;
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double last_beat_ = 0;
};

template <class Work>
double seconds_of(Work work) {
  const RunTimer timer;
  work();
  return timer.seconds();
}

}  // namespace foxhound
