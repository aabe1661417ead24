#pragma once

#include <atomic>
#include <chrono>

#include "engine/search/jobs/series_memory.hpp"
#include "engine/search/offload/offload.hpp"
#include "gpu/search/search_memory.hpp"

namespace foxhound::gpu {

struct ResidentOptions {
  bool service_lookups = true;
  TeamRules team_rules;
  // Short enough for a desktop's watchdog, and for other programs to get their turn.
  std::chrono::nanoseconds slice = std::chrono::milliseconds(100);
};

// The host's end of the resident kernel. One thread drives it, except for send_entry. Only the
// calls that say so wait for the device, and only those and pump() throw GpuError.
class ResidentSearch {
 public:
  ResidentSearch(std::unique_ptr<Backend> backend, const MemoryWishes& wishes,
                 const ResidentOptions& options);
  // Waits.
  ~ResidentSearch();
  ResidentSearch(const ResidentSearch&) = delete;
  ResidentSearch& operator=(const ResidentSearch&) = delete;

  const std::string& device_name() const { return backend_->device().info().name; }
  int warp_count() const { return args_.warp_count(); }
  size_t shared_table_bytes() const { return memory_.shared_table_bytes(); }
  std::string memory_shortage() const { return memory_.shortage(); }
  size_t capacity() const {
    return args_.series_places != 0 ? args_.series_places : args_.ring_size * 3 / 4;
  }

  // Whether the job suits the kernel, its position a warp, and its tables the memory set aside.
  bool accepts(const Job& job) const;

  // A team is a selective job in shared scope; it ignores node limits.
  bool try_submit(const Job& job);
  bool try_collect(JobResult& result);
  // Drops all jobs, none of which may be a minimax job.
  void cancel();

  // Starts the next slice if there is work and none is running.
  void pump();

  void send_progress(Offload::Progress progress);
  void send_entry(KeyedEntry entry);
  size_t receive_entries(std::span<KeyedEntry> entries);
  // Ages the shared table's entries, from the next slice on.
  void next_generation();

  uint64_t nodes() const { return load_fresh(args_.channels->nodes); }

  // These wait.
  Totals totals();
  std::vector<SeriesMemory> copy_series(uint32_t place);
  void forget();

 private:
  bool has_room_for(uint32_t submissions) const;
  void end_slice();
  void wait_until_idle();

  std::unique_ptr<Backend> backend_;
  SearchMemory memory_;
  KernelArgs args_;
  std::vector<Tunables> tunables_;  // By profile.

  uint32_t submissions_issued_ = 0;
  uint32_t first_live_submission_ = 0;
  uint32_t reports_read_ = 0;
  uint32_t teams_started_ = 0;
  size_t jobs_in_flight_ = 0;
  bool is_clogged_ = false;  // By cancelled submissions, which only a slice can clear away.
  std::atomic<uint32_t> entries_sent_{0};
  uint32_t entries_received_ = 0;
};

}  // namespace foxhound::gpu
