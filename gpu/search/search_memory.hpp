#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gpu/search/backend.hpp"

namespace foxhound::gpu {

struct MemoryWishes {
  std::span<const Profile> profiles;
  // One of these two, as a kernel serves one scope.
  size_t shared_table_bytes = 0;
  std::optional<Job> largest_private_job;
};

// Everything that the kernel needs, sized to the device. Where memory is short, the tables shrink
// first, and then the number of blocks. Throws GpuError if not even one block fits.
class SearchMemory {
 public:
  SearchMemory(Backend& backend, const MemoryWishes& wishes);

  const KernelArgs& args() const { return args_; }
  size_t shared_table_bytes() const { return size_t{args_.shared_buckets} * sizeof(TableBucket); }

  // Whether the private job is within the wishes.
  bool has_tables_for(const Job& job) const;
  // What the private tables and the blocks have lost, for the user. Empty if nothing.
  std::string shortage() const;

  // Empties the shared table and histories, between slices.
  void forget();

 private:
  void fit_to_device(const MemoryWishes& wishes);
  bool halve_private_tables();
  size_t lay_out(std::byte* base, const MemoryWishes& wishes);
  void map_channels();

  Backend& backend_;
  KernelArgs args_{};
  PrivateSizes wished_sizes_{};
  int wished_blocks_ = 0;
  size_t zeroed_bytes_ = 0;
  Allocation on_device_;
  Allocation mapped_;
};

}  // namespace foxhound::gpu
