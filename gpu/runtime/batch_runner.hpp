// What every GPU runner of jobs offers, whichever kernel is behind it.
#pragma once

#include <functional>
#include <string>

#include "engine/search/jobs/game_module.hpp"
#include "engine/search/jobs/series_memory.hpp"
#include "gpu/runtime/devices.hpp"

namespace foxhound::gpu {

// Called on the thread that is using the runner or offload.
using Notify = std::function<void(const std::string& message)>;

struct BatchOptions {
  DeviceSelection devices;
  // No job will have a higher depth or node limit. It sizes the private tables, its kind chooses
  // the kernel, and it is in a series if the jobs will be.
  Job largest_job;
  // Off, compute warps do their own hash lookups; for measuring what the service warps cost.
  bool service_lookups = true;
  // For jobs that do not fit, and for all jobs after a fault.
  int cpu_threads = 1;
};

struct BatchCounts {
  uint64_t lookups = 0;
  uint64_t served_lookups = 0;  // Those that a service warp did.
  uint64_t cpu_jobs = 0;
};

class BatchRunner : public JobRunner {
 public:
  virtual const std::string& device_name() const = 0;
  // How many jobs it runs at once.
  virtual size_t width() const { return appetite(); }
  // False if the CPU would have to run it, at any place.
  virtual bool accepts(const Job& /*job*/) const { return true; }
  // Those of a place with no job running, by profile. None after a fault.
  virtual std::vector<SeriesMemory> copy_series(uint32_t /*place*/) { return {}; }
  // Call when every result has been collected.
  virtual BatchCounts counts() = 0;
};

}  // namespace foxhound::gpu
