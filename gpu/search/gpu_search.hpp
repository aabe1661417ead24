// The GPU search as front ends see it. Opening throws GpuError; a later fault is told to
// `notify` once, and the work goes on without the GPU.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/search/game_module.hpp"
#include "engine/search/job.hpp"
#include "engine/search/offload.hpp"
#include "gpu/runtime/devices.hpp"

namespace foxhound::gpu {

class Backend;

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
  // Call when every result has been collected.
  virtual BatchCounts counts() = 0;
};

// For private jobs. Job::profile indexes `profiles`, of which there are one or two.
std::unique_ptr<BatchRunner> open_batch_runner(const GameModule& game,
                                               const std::vector<Profile>& profiles,
                                               const BatchOptions& options, const Notify& notify);
std::unique_ptr<BatchRunner> open_batch_runner(std::unique_ptr<Backend> backend,
                                               const GameModule& game,
                                               std::vector<Profile> profiles,
                                               const BatchOptions& options, Notify notify);

enum class GpuMode { kAuto, kTeam, kLeaves };

struct OffloadOptions {
  static constexpr size_t kDefaultTableMib = 64;

  DeviceSelection devices;
  // If the card lacks room, the table shrinks and `notify` says so.
  size_t table_mib = kDefaultTableMib;
  GpuMode mode = GpuMode::kAuto;
};

class GpuOffload : public Offload {
 public:
  virtual const std::string& device_name() const = 0;
  // Forgets everything, as between games. Not during a search.
  virtual void clear() = 0;
};

// Allocates and warms all that a search will need.
std::unique_ptr<GpuOffload> open_offload(const GameModule& game, const Profile& profile,
                                         const OffloadOptions& options, const Notify& notify);
std::unique_ptr<GpuOffload> open_offload(std::unique_ptr<Backend> backend, const Profile& profile,
                                         const OffloadOptions& options, Notify notify);

}  // namespace foxhound::gpu
