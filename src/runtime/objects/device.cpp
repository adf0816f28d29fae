#include "runtime/objects/device.h"

#include <algorithm>

#include "os/cpu_topology.h"
#include "support/cpu_level.h"
#include "support/settings.h"

namespace weft {
namespace {

constexpr std::pair<cl_device_affinity_domain, CpuDomain> domains[] = {
    {CL_DEVICE_AFFINITY_DOMAIN_NUMA, CpuDomain::numaNode},
    {CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, CpuDomain::level4Cache},
    {CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, CpuDomain::level3Cache},
    {CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, CpuDomain::level2Cache},
    {CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, CpuDomain::level1Cache},
};

// Under a quota a sole device's threads run anywhere, but only so many CPUs can be given out.
// They are picked evenly, so that they lie on every node and share as few cores as can be.
Cpus usableCpus() {
  const Cpus& all = cpuTopology().cpus;
  const size_t units = cpuTopology().concurrency;
  Cpus cpus;
  for (size_t unit = 0; unit < units; ++unit) cpus.push_back(all[unit * all.size() / units]);
  return cpus;
}

// One of `count` runs of neighbours. If the CPUs are too few, several runs hold the same one.
Cpus shareOf(const Cpus& cpus, size_t index, size_t count) {
  const size_t first = index * cpus.size() / count;
  const size_t end = std::max(first + 1, (index + 1) * cpus.size() / count);
  return {cpus.begin() + first, cpus.begin() + end};
}

}  // namespace

std::span<Device* const> Device::roots() {
  static const auto* const devices = [] {
    const size_t count = settings().device.count;
    auto made = std::make_unique<std::vector<Device*>>(count);
    for (size_t index = 0; index < count; ++index)
      (*made)[index] = count == 1 ? new Device : new Device(shareOf(usableCpus(), index, count));
    return made.release();
  }();
  return *devices;
}

Device::Device() : cpus_(usableCpus()) {}

Device::Device(const Cpus& cpus) : cpus_(cpus), executor_(cpus) {}

Device::Device(Device& parent, const Cpus& cpus, PartitionType partitionType)
    : parent_(parent), cpus_(cpus), partitionType_(std::move(partitionType)), executor_(cpus) {}

size_t Device::rootIndex() const {
  return parent_ ? parent_->rootIndex() : std::ranges::find(roots(), this) - roots().begin();
}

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
