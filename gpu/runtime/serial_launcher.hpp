#pragma once

#include <cstring>

#include "gpu/runtime/device.hpp"

namespace foxhound::gpu {

// Runs steps on the calling thread, for algorithms whose CPU form is the same sweep.
class SerialLauncher final : private Device {
 public:
  explicit SerialLauncher(int /*device_id*/) {}

  Device& device() { return *this; }

  template <class Step>
  void run(uint32_t threads, const Step& step) {
    for (uint32_t thread = 0; thread < threads; ++thread) step(thread);
  }

 private:
  const DeviceInfo& info() const override { return info_; }
  size_t free_memory() override { return ~size_t{0}; }

  Allocation allocate(size_t bytes) override {
    return {new std::byte[bytes](), [](const std::byte* memory) { delete[] memory; }};
  }

  Allocation allocate_mapped(size_t bytes) override { return allocate(bytes); }
  void zero(void* target, size_t bytes) override { std::memset(target, 0, bytes); }
  void copy(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  bool is_idle() override { return true; }
  void wait_until_idle() override {}

  DeviceInfo info_{0, "the CPU"};
};

}  // namespace foxhound::gpu
