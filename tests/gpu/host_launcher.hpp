// Steps on host lanes, and suites that run both there and on a GPU.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>

#include "gpu/runtime/device.hpp"
#include "tests/support/skip_without_gpu.hpp"

namespace foxhound::gpu {

struct HostMemory {
  size_t reported;
  size_t real;
};

// Runs each launch at once, its threads in a scrambled order, within a limit of memory.
class HostLauncher final : private Device {
 public:
  explicit HostLauncher(HostMemory memory) : memory_(memory) {}
  explicit HostLauncher(int /*device_id*/) : memory_{size_t{1} << 30, size_t{1} << 30} {}

  Device& device() { return *this; }

  template <class Step>
  void run(uint32_t threads, const Step& step) {
    constexpr uint64_t kLargePrime = 2'147'483'647;
    EXPECT_GT(threads, 0U) << "CUDA refuses an empty launch";
    for (uint64_t i = 0; i < threads; ++i) step(i * kLargePrime % threads);
  }

  template <class Step>
  void run_warps(uint32_t warps, const Step& step) {
    if constexpr (requires { typename Step::Scratch; }) {
      using Scratch = typename Step::Scratch;
      const Allocation scratch = allocate_mapped(sizeof(Scratch));
      run(warps, [&](uint32_t warp) { step(warp, *reinterpret_cast<Scratch*>(scratch.get())); });
    } else {
      run(warps, step);
    }
  }

 private:
  const DeviceInfo& info() const override { return info_; }
  size_t free_memory() override { return memory_.reported; }

  Allocation allocate(size_t bytes) override {
    if (bytes > memory_.real) {
      EXPECT_LT(full_size_, memory_.reported) << "it asked for more than was free";
      throw GpuError("the GPU's memory is full");
    }
    memory_.real -= bytes;
    return {allocate_mapped(bytes).release(), [this, bytes](std::byte* start) {
              memory_.real += bytes;
              std::free(start);
            }};
  }

  // Filled, so that reading what was never written shows.
  Allocation allocate_mapped(size_t bytes) override {
    return {static_cast<std::byte*>(std::memset(std::malloc(bytes), 0xA5, bytes)), std::free};
  }

  void zero(void* target, size_t bytes) override { std::memset(target, 0, bytes); }
  void copy(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  bool is_idle() override { return true; }
  void wait_until_idle() override {}

  HostMemory memory_;
  size_t full_size_ = memory_.real;
  DeviceInfo info_{0, "host lanes", 0, 1};
};

class OnBothDevices : public ::testing::TestWithParam<bool> {
 public:
  static std::string label(const ::testing::TestParamInfo<bool>& info) {
    return info.param ? "on_gpu" : "on_host";
  }

 protected:
  static bool is_on_gpu() { return GetParam(); }

  void SetUp() override {
    if (is_on_gpu()) foxhound::testing::skip_without_gpu();
  }
};

}  // namespace foxhound::gpu

#define RUN_ON_BOTH_DEVICES(Suite) \
  INSTANTIATE_TEST_SUITE_P(Devices, Suite, ::testing::Bool(), Suite::label)
