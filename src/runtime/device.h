// The processor as an OpenCL device: the root device has every permitted CPU, a sub-device some.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/object.h"

namespace weft {

class Executor;

class Device final : public Object<_cl_device_id> {
 public:
  // Never destroyed. Starts no thread.
  static Device& root();

  Device();
  Device(Device& parent, std::vector<unsigned> cpus,
         std::vector<cl_device_partition_property> partitionType);
  ~Device() override;

  Device* parent() const { return parent_.get(); }
  bool isAvailable() const;
  unsigned computeUnits() const;
  std::span<const unsigned> cpus() const { return cpus_; }
  std::span<const cl_device_partition_property> partitionType() const { return partitionType_; }
  size_t globalMemoryBytes() const;
  size_t maxAllocationBytes() const;

  // Runs parallel work on this device's CPUs.
  Executor& executor() const { return *executor_; }

 private:
  Ref<Device> parent_;
  std::vector<unsigned> cpus_;
  std::vector<cl_device_partition_property> partitionType_;
  std::unique_ptr<Executor> executor_;
};

}  // namespace weft
