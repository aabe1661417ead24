// NVIDIA's driver, loaded at run time, so that the program starts without it and links no CUDA.
#pragma once

#include <cuda.h>

// cuda.h's macros turn some of these names into the versioned ones that the driver exports.
#define FH_DRIVER_FUNCTIONS(each)                    \
  each(cuGetErrorString);                            \
  each(cuInit);                                      \
  each(cuDeviceGetCount);                            \
  each(cuDeviceGet);                                 \
  each(cuDeviceGetName);                             \
  each(cuDeviceGetAttribute);                        \
  each(cuDeviceTotalMem);                            \
  each(cuDevicePrimaryCtxRetain);                    \
  each(cuCtxSetCurrent);                             \
  each(cuStreamCreate);                              \
  each(cuStreamDestroy);                             \
  each(cuStreamQuery);                               \
  each(cuStreamSynchronize);                         \
  each(cuMemGetInfo);                                \
  each(cuMemAlloc);                                  \
  each(cuMemFree);                                   \
  each(cuMemHostAlloc);                              \
  each(cuMemFreeHost);                               \
  each(cuMemsetD8Async);                             \
  each(cuMemcpyAsync);                               \
  each(cuModuleLoadData);                            \
  each(cuModuleGetFunction);                         \
  each(cuOccupancyMaxActiveBlocksPerMultiprocessor); \
  each(cuLaunchKernel)

namespace foxhound::gpu {

struct CudaDriver {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the name is being declared.
#define FH_DECLARE(name) decltype(&::name) name = nullptr
  FH_DRIVER_FUNCTIONS(FH_DECLARE);
#undef FH_DECLARE
};

// Loads and starts the driver at the first call. Throws GpuError.
const CudaDriver& driver();

// For a result of driver()'s functions. Throws GpuError, in a user's words where there are some.
void check(CUresult status);

}  // namespace foxhound::gpu
