#include <thread>

#include "engine/core/isa.hpp"
#include "gpu/runtime/devices.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/output.hpp"

namespace foxhound::cli {
namespace {

std::string describe_gpu(const gpu::DeviceInfo& device) {
  const bool too_old = device.compute_capability < gpu::kOldestComputeCapability;
  return "GPU " + std::to_string(device.id) + ": " + device.name + ", compute capability " +
         std::to_string(device.compute_capability / 10) + "." +
         std::to_string(device.compute_capability % 10) + (too_old ? " (too old), " : ", ") +
         std::to_string(device.multiprocessors) + " multiprocessors, " +
         std::to_string(device.memory_bytes >> 20) + " MiB";
}

int run_devices(const Arguments& /*arguments*/) {
  std::string supported;
  for (const Isa isa : {Isa::kPortable, Isa::kAvx2, Isa::kAvx512, Isa::kVbmi2}) {
    if (cpu_supports(isa)) supported.append(" ").append(isa_name(isa));
  }
  print_line("CPU threads: " + std::to_string(std::thread::hardware_concurrency()));
  print_line("CPU instruction sets:" + supported);
  print_line("Selected instruction set: " + std::string(isa_name(selected_isa())));
  try {
    for (const gpu::DeviceInfo& device : gpu::list_devices()) print_line(describe_gpu(device));
  } catch (const gpu::GpuError& error) {
    print_line(std::string("No GPU: ") + error.what());
  }
  return kExitOk;
}

}  // namespace

Command devices_command() {
  return {"devices", "List the CPU's features and the GPUs", "", {}, run_devices};
}

}  // namespace foxhound::cli
