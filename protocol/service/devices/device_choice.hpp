// How users name devices, and the choice between GPU and CPU.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/runtime/devices.hpp"

namespace foxhound {

enum class DeviceChoice { kAuto, kCpu, kGpu };

inline constexpr int kHighestGpuId = 1023;

// From `0`, `0,1` or `all`, which gives an empty list. Throws InputError.
std::vector<int> parse_gpu_ids(std::string_view text);

// Such as "GPU 0,1 (A100, A100)".
std::string describe_gpus(const std::vector<int>& ids, const std::string& device_names);
std::string describe_cpu(int threads);

struct DeviceRequest {
  DeviceChoice choice = DeviceChoice::kAuto;
  gpu::DeviceSelection gpus{};
  int threads = 1;  // Of the CPU.

  // For work that takes one GPU.
  int gpu_id() const { return gpus.ids.front(); }
};

// Calls `open_gpu`, which returns the GPU's name or throws GpuError, unless the CPU is to work.
// `auto` tries it only if the work suits a GPU, and says on standard error what it chose and why.
// `gpu` throws InputError if there is no usable one. With `detail`, which gives what follows the
// name of a GPU or else of the CPU, every choice is told.
void choose_device(const DeviceRequest& request, bool suits_gpu,
                   const std::function<std::string()>& open_gpu,
                   const std::function<std::string(bool is_gpu)>& detail = {});

// The same, for an `open_gpu` that returns a pointer. Null stands for the CPU.
template <class OpenGpu>
auto open_chosen_gpu(const DeviceRequest& request, bool suits_gpu, OpenGpu open_gpu,
                     const std::function<std::string(bool is_gpu)>& detail = {}) {
  decltype(open_gpu()) gpu;
  choose_device(
      request, suits_gpu, [&] { return (gpu = open_gpu())->device_name(); }, detail);
  return gpu;
}

// For `auto`, when work that the CPU has begun proves to suit a GPU. Says how that went.
void add_gpu(const DeviceRequest& request, const std::function<std::string()>& open_gpu);

template <class OpenGpu>
auto add_chosen_gpu(const DeviceRequest& request, OpenGpu open_gpu) {
  decltype(open_gpu()) gpu;
  add_gpu(request, [&] { return (gpu = open_gpu())->device_name(); });
  return gpu;
}

}  // namespace foxhound
