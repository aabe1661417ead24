// The port through which a `go` gets help from another device.
#pragma once

#include <span>

#include "engine/search/jobs/job.hpp"
#include "engine/search/jobs/limits.hpp"
#include "engine/search/table/table_entry.hpp"

namespace foxhound {

// No call waits for the device. Only the main search thread calls, but for send_entry.
class Offload : public EntrySink {
 public:
  // How the search should use the device.
  struct Plan {
    int team_size = 0;                 // Warps for one job at the root.
    int leaf_jobs = 0;                 // One-warp jobs to keep in flight on the search's frontier.
    Depth export_depth = Depth::kMax;  // CPU entries this deep go to the device.
  };

  // A depth that the CPU has completed.
  struct Progress {
    Depth depth;
    Score score;
    Move move;
  };

  // An empty plan means that the device takes no part in this search.
  virtual Plan begin(const PackedState& root) = 0;
  // Cancels all jobs.
  virtual void end() = 0;

  // Keeps the device running. Call every millisecond or so between begin() and end().
  virtual void pump() = 0;

  virtual bool try_submit(const Job& job) = 0;
  virtual bool try_collect(JobResult& result) = 0;
  // The last team submitted goes on from there, unless it is further.
  virtual void send_progress(Progress progress) = 0;

  virtual size_t receive_entries(std::span<KeyedEntry> entries) = 0;

  // Since begin().
  virtual uint64_t nodes() const = 0;
};

}  // namespace foxhound
