// How users name devices.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace foxhound {

enum class DeviceChoice { kAuto, kCpu, kGpu };

inline constexpr int kHighestGpuId = 1023;

// From `0`, `0,1` or `all`, which gives an empty list. Throws InputError.
std::vector<int> parse_gpu_ids(std::string_view text);

// Such as "GPU 0,1 (A100, A100)".
std::string describe_gpus(const std::vector<int>& ids, const std::string& device_names);

}  // namespace foxhound
