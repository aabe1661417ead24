#pragma once

#include <gtest/gtest.h>

#include "gpu/runtime/devices.hpp"

namespace foxhound::testing {

// For a fixture's SetUp.
inline void skip_without_gpu() {
  try {
    gpu::list_devices();
  } catch (const gpu::GpuError& error) {
    GTEST_SKIP() << error.what();
  }
}

}  // namespace foxhound::testing
