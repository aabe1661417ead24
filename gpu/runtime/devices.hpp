// Finding GPUs. A build without CUDA has the same functions, and they throw GpuError.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

namespace foxhound::gpu {

// The message is one plain phrase for users, such as "no NVIDIA GPU was found".
class GpuError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct DeviceInfo {
  int id = 0;
  std::string name;
  int compute_capability = 0;  // 90 for 9.0.
  int multiprocessors = 0;
  size_t memory_bytes = 0;
};

inline constexpr int kOldestComputeCapability = 75;

// Never empty: throws GpuError with the reason instead.
std::vector<DeviceInfo> list_devices();

struct DeviceSelection {
  std::vector<int> ids{0};  // Empty for all. A repeated one is divided evenly.
  double share = 1;         // Of each one's multiprocessors.

  bool operator==(const DeviceSelection&) const = default;

  std::vector<int> listed_ids() const {
    if (!ids.empty()) return ids;
    std::vector<int> all;
    for (const DeviceInfo& device : list_devices()) all.push_back(device.id);
    return all;
  }
};

}  // namespace foxhound::gpu
