// The processor as an OpenCL device: the root device has every permitted CPU, a sub-device some.
#pragma once

#include <vector>

#include "exec/executor.h"
#include "runtime/objects/object.h"

namespace weft {

class Device final : public Object<_cl_device_id> {
 public:
  using PartitionType = std::vector<cl_device_partition_property>;

  // Never destroyed. Starts no thread.
  static Device& root();

  Device(Device& parent, const Cpus& cpus, PartitionType partitionType);

  Device* parent() const { return parent_.get(); }
  unsigned computeUnits() const { return cpus_.size(); }
  // One for each compute unit.
  const Cpus& cpus() const { return cpus_; }
  const PartitionType& partitionType() const { return partitionType_; }

  // The CPUs of each sub-device that one CL_DEVICE_AFFINITY_DOMAIN_* bit would give.
  std::vector<Cpus> splitBy(cl_device_affinity_domain domain) const;
  // The domains that give at least two. Lower bits are wider domains.
  cl_device_affinity_domain partitionableDomains() const;

  static bool isAvailable();
  static size_t globalMemoryBytes();
  static size_t maxAllocationBytes();

  Executor& executor() const { return executor_; }

 private:
  Device();

  Ref<Device> parent_;
  Cpus cpus_;
  PartitionType partitionType_;
  mutable Executor executor_;
};

}  // namespace weft
