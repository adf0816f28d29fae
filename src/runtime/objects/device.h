// The processor as an OpenCL device: root devices share the permitted CPUs, and a sub-device has
// some of its parent's.
#pragma once

#include <span>
#include <vector>

#include "exec/executor.h"
#include "runtime/objects/object.h"

namespace weft {

class Device final : public Object<_cl_device_id> {
 public:
  using PartitionType = std::vector<cl_device_partition_property>;

  // One, unless WEFT_DEVICES asks for more. Never destroyed. Starts no thread.
  static std::span<Device* const> roots();
  // The default device.
  static Device& root() { return *roots().front(); }

  Device(Device& parent, const Cpus& cpus, PartitionType partitionType);

  Device* parent() const { return parent_.get(); }
  // The place among the roots of this device, or of the one that it is a part of.
  size_t rootIndex() const;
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
  explicit Device(const Cpus& cpus);

  Ref<Device> parent_;
  Cpus cpus_;
  PartitionType partitionType_;
  mutable Executor executor_;
};

}  // namespace weft
