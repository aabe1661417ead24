#include "gpu/runtime/cuda_device.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

#include "gpu/runtime/cuda_driver.hpp"

namespace foxhound::gpu {
namespace {

int count_devices() {
  int count = 0;
  check(driver().cuDeviceGetCount(&count));
  if (count == 0) check(CUDA_ERROR_NO_DEVICE);
  return count;
}

CUdevice handle_of(int id) {
  CUdevice handle = 0;
  check(driver().cuDeviceGet(&handle, id));
  return handle;
}

DeviceInfo describe_device(int id) {
  const CUdevice handle = handle_of(id);
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    check(driver().cuDeviceGetAttribute(&value, which, handle));
    return value;
  };
  char name[256] = {};
  check(driver().cuDeviceGetName(name, sizeof name - 1, handle));
  size_t memory_bytes = 0;
  check(driver().cuDeviceTotalMem(&memory_bytes, handle));
  return {id, name,
          attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
              attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
          attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT), memory_bytes};
}

struct LoadedFatbin {
  CUcontext context = nullptr;
  CUmodule module = nullptr;
};

// A device's users all share its primary context, so that their kernels run side by side. Contexts
// and modules are slow to make, and stay until the process ends.
LoadedFatbin load_once(int id, const char* fatbin) {
  static std::mutex mutex;
  static std::map<std::pair<int, const char*>, LoadedFatbin> all;
  const std::lock_guard lock(mutex);
  if (const auto found = all.find({id, fatbin}); found != all.end()) return found->second;
  LoadedFatbin loaded;
  check(driver().cuDevicePrimaryCtxRetain(&loaded.context, handle_of(id)));
  check(driver().cuCtxSetCurrent(loaded.context));
  check(driver().cuModuleLoadData(&loaded.module, fatbin));
  return all[{id, fatbin}] = loaded;
}

std::string kernel_symbol(const std::type_info& name) {
  constexpr std::string_view kOwnStart = "N8foxhound3gpu10KernelName";
  return std::string("_ZN8foxhound3gpu10run_kernel") + (name.name() + kOwnStart.size()) + "vT_";
}

// The host and every device share one address space.
CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

class DriverDevice final : public CudaDevice {
 public:
  DriverDevice(DeviceInfo info, const char* fatbin)
      : info_(std::move(info)), loaded_(load_once(info_.id, fatbin)) {
    check(current().cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING));
  }

  ~DriverDevice() override { release(loaded_.context, driver().cuStreamDestroy, stream_); }
  DriverDevice(const DriverDevice&) = delete;
  DriverDevice& operator=(const DriverDevice&) = delete;

  const DeviceInfo& info() const override { return info_; }

  size_t free_memory() override {
    size_t free = 0;
    size_t total = 0;
    check(current().cuMemGetInfo(&free, &total));
    return free;
  }

  Allocation allocate(size_t bytes) override {
    CUdeviceptr memory = 0;
    check(current().cuMemAlloc(&memory, std::max<size_t>(bytes, 1)));
    return {reinterpret_cast<std::byte*>(memory), [context = loaded_.context](std::byte* start) {
              release(context, driver().cuMemFree, address_of(start));
            }};
  }

  Allocation allocate_mapped(size_t bytes) override {
    void* memory = nullptr;
    check(current().cuMemHostAlloc(&memory, std::max<size_t>(bytes, 1), CU_MEMHOSTALLOC_DEVICEMAP));
    std::memset(memory, 0, bytes);
    return {static_cast<std::byte*>(memory), [context = loaded_.context](std::byte* start) {
              release(context, driver().cuMemFreeHost, start);
            }};
  }

  void zero(void* target, size_t bytes) override {
    if (bytes > 0) check(current().cuMemsetD8Async(address_of(target), 0, bytes, stream_));
  }

  void copy(void* target, const void* source, size_t bytes) override {
    if (bytes > 0)
      check(current().cuMemcpyAsync(address_of(target), address_of(source), bytes, stream_));
    wait_until_idle();
  }

  bool is_idle() override {
    const CUresult status = current().cuStreamQuery(stream_);
    if (status == CUDA_ERROR_NOT_READY) return false;
    check(status);
    return true;
  }

  void wait_until_idle() override { check(current().cuStreamSynchronize(stream_)); }

 private:
  // The driver, with this device's context as the calling thread's.
  const CudaDriver& current() const {
    check(driver().cuCtxSetCurrent(loaded_.context));
    return driver();
  }

  // Errors are dropped, as a failed device has nothing left to free.
  template <class Free, class Resource>
  static void release(CUcontext context, Free free, Resource resource) {
    if (driver().cuCtxSetCurrent(context) == CUDA_SUCCESS) free(resource);
  }

  CUfunction function(const std::type_info& name) {
    if (const auto found = functions_.find(&name); found != functions_.end()) return found->second;
    CUfunction kernel = nullptr;
    check(current().cuModuleGetFunction(&kernel, loaded_.module, kernel_symbol(name).c_str()));
    return functions_[&name] = kernel;
  }

  void launch_named(const std::type_info& name, uint32_t blocks, uint32_t threads,
                    const void* argument) override {
    CUfunction kernel = function(name);
    void* arguments[] = {const_cast<void*>(argument)};
    check(current().cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, 0, stream_, arguments,
                                   nullptr));
  }

  int occupancy(const std::type_info& name, uint32_t threads) override {
    CUfunction kernel = function(name);
    int blocks = 0;
    check(current().cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel,
                                                                static_cast<int>(threads), 0));
    return blocks;
  }

  DeviceInfo info_;
  LoadedFatbin loaded_;
  CUstream stream_ = nullptr;
  std::map<const std::type_info*, CUfunction> functions_;
};

}  // namespace

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices(count_devices());
  for (size_t id = 0; id < devices.size(); ++id)
    devices[id] = describe_device(static_cast<int>(id));
  return devices;
}

std::unique_ptr<CudaDevice> open_cuda_device(int id, const char* fatbin) {
  if (const int count = count_devices(); id < 0 || id >= count) {
    throw GpuError("there is no GPU " + std::to_string(id) + "; the highest is " +
                   std::to_string(count - 1));
  }
  DeviceInfo info = describe_device(id);
  if (info.compute_capability < kOldestComputeCapability)
    throw GpuError("the " + info.name + " is older than compute capability 7.5");
  return std::make_unique<DriverDevice>(std::move(info), fatbin);
}

}  // namespace foxhound::gpu
