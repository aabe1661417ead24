#include "gpu/runtime/cuda_driver.hpp"

#include "engine/core/platform.hpp"
#include "gpu/runtime/devices.hpp"

namespace foxhound::gpu {
namespace {

#ifdef _WIN32
constexpr const char* kDriverLibrary = "nvcuda.dll";
#else
constexpr const char* kDriverLibrary = "libcuda.so.1";
#endif

// Any driver of the toolkit's major release runs its machine code.
constexpr int kToolkitRelease = CUDA_VERSION / 1000;

std::string driver_needed() {
  const std::string version = kToolkitRelease == 12 ? "525" : kToolkitRelease == 13 ? "580" : "";
  if (version.empty()) return "one for CUDA " + std::to_string(kToolkitRelease);
  return "version " + version + " or later";
}

std::string cuda_version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string describe_cuda_error(const CudaDriver& cuda, CUresult status) {
  switch (status) {
    case CUDA_ERROR_STUB_LIBRARY:
      return "no NVIDIA driver is installed, and this build needs " + driver_needed();
    case CUDA_ERROR_NO_DEVICE: return "no NVIDIA GPU was found";
    case CUDA_ERROR_OUT_OF_MEMORY: return "the GPU's memory is full";
    case CUDA_ERROR_NO_BINARY_FOR_GPU: return "this build has no code for this GPU";
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
      return "this GPU needs an NVIDIA driver for CUDA " + cuda_version_text(CUDA_VERSION) +
             " or later";
    default: break;
  }
  const char* text = nullptr;
  cuda.cuGetErrorString(status, &text);
  return "CUDA reported: " + (text != nullptr ? text : "error " + std::to_string(status));
}

template <class Function>
void find_in(const SharedLibrary& library, const char* name, Function*& function) {
  function = reinterpret_cast<Function*>(library.function(name));
  if (function == nullptr) throw GpuError(std::string("the NVIDIA driver lacks ") + name);
}

CudaDriver load_driver() {
  CudaDriver cuda;
  const auto expect_success = [&](CUresult status) {
    if (status != CUDA_SUCCESS) throw GpuError(describe_cuda_error(cuda, status));
  };
  const SharedLibrary library(kDriverLibrary);
  if (!library.is_loaded()) expect_success(CUDA_ERROR_STUB_LIBRARY);

  decltype(&cuDriverGetVersion) get_version = nullptr;
  find_in(library, "cuDriverGetVersion", get_version);
  if (int version = 0; get_version(&version) == CUDA_SUCCESS && version / 1000 < kToolkitRelease) {
    throw GpuError("the NVIDIA driver is for CUDA " + cuda_version_text(version) +
                   ", and this build needs " + driver_needed());
  }
#define FH_QUOTED(name) #name
#define FH_FIND(name) find_in(library, FH_QUOTED(name), cuda.name)
  FH_DRIVER_FUNCTIONS(FH_FIND);
#undef FH_FIND
#undef FH_QUOTED
  expect_success(cuda.cuInit(0));
  return cuda;
}

}  // namespace

const CudaDriver& driver() {
  static const CudaDriver cuda = load_driver();
  return cuda;
}

void check(CUresult status) {
  if (status != CUDA_SUCCESS) throw GpuError(describe_cuda_error(driver(), status));
}

}  // namespace foxhound::gpu
