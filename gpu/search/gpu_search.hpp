// The GPU search as front ends see it. Opening throws GpuError; a later fault is told to
// `notify` once, and the work goes on without the GPU.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/search/jobs/game_module.hpp"
#include "engine/search/jobs/job.hpp"
#include "engine/search/offload/offload.hpp"
#include "gpu/runtime/batch_runner.hpp"

namespace foxhound::gpu {

class Backend;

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
