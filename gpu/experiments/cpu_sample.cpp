// The CPU's side of an experiment.
#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "gpu/experiments/lab.hpp"

namespace foxhound::gpu {

void compare_with_cpu(Comparison& comparison, size_t tasks_at_once, const LabOptions& options,
                      const CheckTasks& check) {
  constexpr uint64_t kLargePrime = 2'147'483'647;
  const size_t groups = (comparison.tasks + tasks_at_once - 1) / tasks_at_once;
  const auto scaled_seconds = [&](int threads) {
    std::atomic<size_t> next_group{0};
    std::atomic<size_t> done{0};
    std::atomic<size_t> differences{0};
    const auto deadline =
        std::chrono::steady_clock::now() + std::chrono::duration<double>(options.cpu_seconds);
    const auto work = [&] {
      for (size_t group = next_group++; group < groups; group = next_group++) {
        const size_t first = group * kLargePrime % groups * tasks_at_once;
        const size_t end = std::min(first + tasks_at_once, comparison.tasks);
        differences += check(first, end);
        done += end - first;
        if (std::chrono::steady_clock::now() >= deadline) return;
      }
    };
    const double seconds = seconds_of([&] {
      std::vector<std::jthread> helpers(threads - 1);
      for (std::jthread& helper : helpers) helper = std::jthread(work);
      work();
    });
    comparison.checked = std::max<size_t>(comparison.checked, done);
    comparison.differences = std::max<size_t>(comparison.differences, differences);
    return seconds * static_cast<double>(comparison.tasks) / static_cast<double>(done);
  };
  comparison.one_thread_seconds += scaled_seconds(1);
  comparison.all_threads_seconds += scaled_seconds(options.threads);
}

}  // namespace foxhound::gpu
