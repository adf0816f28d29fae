// Sub-devices, and the timers.
#include <bit>

#include "api/boundary.h"
#include "api/handles.h"
#include "os/timer.h"

using namespace weft;

namespace {

struct Partition {
  std::vector<Cpus> parts;
  Device::PartitionType type;
};

// Deals out the device's CPUs in order, since neighbours tend to share a cache.
std::vector<Cpus> deal(const Device& device, std::span<const cl_device_partition_property> counts) {
  std::vector<Cpus> parts;
  auto next = device.cpus().begin();
  for (const cl_device_partition_property count : counts) {
    require(count > 0, CL_INVALID_DEVICE_PARTITION_COUNT,
            "properties asks for a sub-device of {} compute units", count);
    require(count <= device.cpus().end() - next, CL_INVALID_DEVICE_PARTITION_COUNT,
            "properties asks for more than the {} compute units of in_device",
            device.computeUnits());
    parts.emplace_back(next, next + count);
    next += count;
  }
  return parts;
}

Partition partitionEqually(const Device& device, cl_device_partition_property each) {
  require(each != 0, CL_INVALID_VALUE, "properties asks for sub-devices of 0 compute units");
  const cl_device_partition_property units = device.computeUnits();
  require(each != units, CL_DEVICE_PARTITION_FAILED,
          "properties asks for all {} compute units of in_device in each part", units);
  const std::vector counts(std::max<cl_device_partition_property>(units / each, 1), each);
  return {deal(device, counts), {CL_DEVICE_PARTITION_EQUALLY, each, 0}};
}

Partition partitionByCounts(const Device& device, const cl_device_partition_property* properties) {
  const cl_device_partition_property* end = properties + 1;
  while (*end != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END) ++end;
  require(end != properties + 1, CL_INVALID_VALUE, "properties has an empty list of counts");
  Partition result{deal(device, {properties + 1, end}), {properties, end + 1}};
  result.type.push_back(0);
  return result;
}

Partition partitionByDomain(const Device& device, cl_device_affinity_domain domain) {
  const cl_device_affinity_domain usable = device.partitionableDomains();
  if (domain == CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE && usable) domain = usable & -usable;
  require(std::has_single_bit(domain) && (domain & usable), CL_INVALID_VALUE,
          "properties names the affinity domain {:#x}, but those that divide in_device are {:#x}",
          domain, usable);
  return {device.splitBy(domain),
          {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
           static_cast<cl_device_partition_property>(domain), 0}};
}

Partition partitionByScheme(const Device& device, const cl_device_partition_property* properties) {
  switch (properties[0]) {
    case CL_DEVICE_PARTITION_EQUALLY: return partitionEqually(device, properties[1]);
    case CL_DEVICE_PARTITION_BY_COUNTS: return partitionByCounts(device, properties);
    case CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN: return partitionByDomain(device, properties[1]);
    default:
      fail(CL_INVALID_VALUE, "properties starts with {:#x}, which is not a way to partition",
           properties[0]);
  }
}

}  // namespace

cl_int clCreateSubDevices(cl_device_id deviceHandle, const cl_device_partition_property* properties,
                          cl_uint capacity, cl_device_id* devices, cl_uint* count) {
  const HostCall scope(__func__);
  return apiCall(deviceHandle, [&] {
    auto& device = checked<Device>(deviceHandle, "in_device");
    require(properties != nullptr, CL_INVALID_VALUE, "properties is NULL");
    require(device.computeUnits() > 1, CL_INVALID_VALUE,
            "in_device has one compute unit, and so supports no way to partition");
    const auto [parts, type] = partitionByScheme(device, properties);
    require(properties[type.size() - 1] == 0, CL_INVALID_VALUE,
            "properties goes on after its first way to partition");
    if (devices) {
      require(capacity >= parts.size(), CL_INVALID_VALUE,
              "num_devices is {}, but the partition has {} sub-devices", capacity, parts.size());
      std::vector<Ref<Device>> made;
      made.reserve(parts.size());
      for (const Cpus& cpus : parts) made.push_back(make<Device>(device, cpus, type));
      std::ranges::transform(made, devices, handOut<Device>);
    }
    if (count) *count = parts.size();
  });
}

cl_int clRetainDevice(cl_device_id device) {
  return apiCall(device, [&] {
    if (checked<Device>(device).parent()) retainHandle<Device>(device);
  });
}

cl_int clReleaseDevice(cl_device_id device) {
  return apiCall(device, [&] {
    if (checked<Device>(device).parent()) releaseHandle<Device>(device);
  });
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong* deviceTime, cl_ulong* hostTime) {
  return apiCall(device, [&] {
    checked<Device>(device);
    require(deviceTime != nullptr, CL_INVALID_VALUE, "device_timestamp is NULL");
    require(hostTime != nullptr, CL_INVALID_VALUE, "host_timestamp is NULL");
    *deviceTime = *hostTime = timerNanoseconds();
  });
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong* hostTime) {
  return apiCall(device, [&] {
    checked<Device>(device);
    require(hostTime != nullptr, CL_INVALID_VALUE, "host_timestamp is NULL");
    *hostTime = timerNanoseconds();
  });
}
