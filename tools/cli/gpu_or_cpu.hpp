#pragma once

#include "protocol/service/reporting/log.hpp"
#include "tools/cli/common_flags.hpp"

namespace foxhound::cli {

// What `open_gpu` returns, or null for the CPU, as --device asks. `auto` tries the GPU only if the
// work suits one, and says what it chose. `gpu` throws InputError if there is no usable one.
template <class OpenGpu>
auto open_on_chosen_device(const Arguments& arguments, bool suits_gpu, int cpu_threads,
                           OpenGpu open_gpu) -> decltype(open_gpu()) {
  const DeviceChoice device = chosen_device(arguments);
  std::string note = "using " + describe_cpu(cpu_threads);
  decltype(open_gpu()) gpu;
  try {
    if (device == DeviceChoice::kGpu || (device == DeviceChoice::kAuto && suits_gpu)) {
      gpu = open_gpu();
      note = "using " + describe_gpus({chosen_gpu_id(arguments)}, gpu->device_name());
    }
  } catch (const gpu::GpuError& error) {
    const std::string reason = error.what();
    if (device == DeviceChoice::kGpu) throw InputError("--device gpu cannot be used: " + reason);
    note += ": " + reason;
  }
  if (device == DeviceChoice::kAuto) log_note(note);
  return gpu;
}

}  // namespace foxhound::cli
