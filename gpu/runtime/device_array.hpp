#pragma once

#include <span>
#include <vector>

#include "gpu/runtime/device.hpp"

namespace foxhound::gpu {

// Plain values in a device's memory. Every call may throw GpuError.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(Device& device, size_t count = 0) : device_(&device) { resize(count); }
  DeviceArray(Device& device, std::span<const T> values) : device_(&device) { assign(values); }

  T* data() const { return reinterpret_cast<T*>(memory_.get()); }
  size_t size() const { return size_; }

  // Its contents are then undefined.
  void resize(size_t count) {
    if (count > capacity_) {
      memory_.reset();
      size_ = capacity_ = 0;
      memory_ = device_->allocate(count * sizeof(T));
      capacity_ = count;
    }
    size_ = count;
  }

  void zero() {
    if (size_ > 0) device_->zero(data(), size_ * sizeof(T));
  }

  void assign(std::span<const T> values) {
    resize(values.size());
    if (size_ > 0) device_->copy(data(), values.data(), values.size_bytes());
  }

  // These wait for the steps that have been launched.
  void read(std::span<T> values, size_t first = 0) const {
    if (!values.empty()) device_->copy(values.data(), data() + first, values.size_bytes());
  }

  T at(size_t place) const {
    T value;
    read({&value, 1}, place);
    return value;
  }

  std::vector<T> to_vector() const {
    std::vector<T> values(size_);
    read(values);
    return values;
  }

 private:
  Device* device_;
  Allocation memory_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace foxhound::gpu
