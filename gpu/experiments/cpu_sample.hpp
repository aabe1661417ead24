// The CPU's side of an experiment.
#pragma once

#include <functional>

#include "engine/core/stopwatch.hpp"
#include "gpu/experiments/lab.hpp"

namespace foxhound::gpu {

// Does the tasks from `first` to before `end`, and returns how many differ from the GPU's results.
// Several threads call it at once.
using CheckTasks = std::function<size_t(size_t first, size_t end)>;

// Adds the CPU's times and counts to a comparison that has its number of tasks.
void compare_with_cpu(Comparison& comparison, size_t tasks_at_once, const LabOptions& options,
                      const CheckTasks& check);

}  // namespace foxhound::gpu
