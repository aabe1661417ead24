// The experiments of Brehovský (2011) and Bleiweiss (2011), on a GPU and on the CPU.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "engine/core/stopwatch.hpp"
#include "gpu/runtime/devices.hpp"

namespace foxhound::gpu {

enum class LabGame { kFoxAndHounds, kSynthetic };
enum class LabSearch { kMinimax, kSelective, kQuiescence, kStatic };

struct LabOptions {
  int threads = 1;
  // The CPU works for at most this long, on tasks drawn evenly from all, and its time is scaled.
  double cpu_seconds = 1;
  bool is_small = false;  // A trial of the code, whose times mean little.
};

struct Comparison {
  size_t tasks = 0;
  size_t checked = 0;  // Those that the CPU did too.
  size_t differences = 0;
  double gpu_seconds = 0;  // With transfers.
  double kernel_seconds = 0;
  size_t bytes_moved = 0;
  double one_thread_seconds = 0;
  double all_threads_seconds = 0;
};

struct SplitComparison {
  double naive_seconds;
  double shared_seconds;
  double one_thread_seconds;
  bool values_agree;
};

// Every call may throw GpuError.
class Lab {
 public:
  virtual ~Lab() = default;

  virtual const std::string& device_name() const = 0;
  virtual Comparison compare(LabGame game, LabSearch search, const LabOptions& options) = 0;
  // Alpha-beta on the empty 4×4×4 cube, with and without bounds that threads share.
  virtual SplitComparison compare_splits(const LabOptions& options) = 0;
};

std::unique_ptr<Lab> open_lab(int device_id);

// Does the tasks from `first` to before `end`, and returns how many differ from the GPU's results.
// Several threads call it at once.
using CheckTasks = std::function<size_t(size_t first, size_t end)>;

// Adds the CPU's times and counts to a comparison that has its number of tasks.
void compare_with_cpu(Comparison& comparison, size_t tasks_at_once, const LabOptions& options,
                      const CheckTasks& check);

}  // namespace foxhound::gpu
