#include "runtime/objects/device.h"

#include <algorithm>

#include "os/cpu_topology.h"
#include "support/cpu_level.h"

namespace weft {
namespace {

constexpr std::pair<cl_device_affinity_domain, CpuDomain> domains[] = {
    {CL_DEVICE_AFFINITY_DOMAIN_NUMA, CpuDomain::numaNode},
    {CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, CpuDomain::level4Cache},
    {CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, CpuDomain::level3Cache},
    {CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, CpuDomain::level2Cache},
    {CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, CpuDomain::level1Cache},
};

}  // namespace

Device& Device::root() {
  static auto* const device = new Device;
  return *device;
}

// Under a quota the root device's threads run anywhere, but only so many CPUs can be given out.
// They are picked evenly, so that they lie on every node and share as few cores as can be.
Device::Device() {
  const Cpus& all = cpuTopology().cpus;
  const size_t units = executor_.concurrency();
  for (size_t unit = 0; unit < units; ++unit) cpus_.push_back(all[unit * all.size() / units]);
}

Device::Device(Device& parent, const Cpus& cpus, PartitionType partitionType)
    : parent_(parent), cpus_(cpus), partitionType_(std::move(partitionType)), executor_(cpus) {}

std::vector<Cpus> Device::splitBy(cl_device_affinity_domain domain) const {
  for (const auto& [bit, shared] : domains)
    if (bit == domain) return groupCpus(cpus_, shared);
  return {};
}

cl_device_affinity_domain Device::partitionableDomains() const {
  cl_device_affinity_domain result = 0;
  for (const auto& [bit, shared] : domains)
    if (groupCpus(cpus_, shared).size() > 1) result |= bit;
  return result;
}

bool Device::isAvailable() { return cpuLevel() != CpuLevel::belowBaseline; }

// Programs size their work by this figure, and the rest of the system needs memory too.
size_t Device::globalMemoryBytes() {
  constexpr size_t mebibyte = size_t{1} << 20;
  return cpuTopology().memoryBytes / mebibyte * 3 / 4 * mebibyte;
}

size_t Device::maxAllocationBytes() {
  constexpr size_t requiredMinimum = size_t{32} << 20;
  return std::max(globalMemoryBytes() / 2, requiredMinimum);
}

}  // namespace weft
