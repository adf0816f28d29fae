// The processors and memory that this process may use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "os/cpu_mask.h"

namespace weft {

struct CpuTopology {
  // Those in the affinity mask, with the CPUs of each node, cache and core together. Never empty.
  Cpus cpus;
  std::vector<Cpus> nodes;  // The same, for each NUMA node that has any.
  unsigned concurrency;     // Their number, or fewer under the quota of a cgroup or a job.
  size_t cacheLineBytes;
  size_t cacheBytes;   // Of the last level.
  size_t memoryBytes;  // Physical memory, or less under such a limit.
  std::string name;
  unsigned megahertz;  // Zero if the system does not say.
};

// Read once, at first use. Whatever the system hides gets a plausible default.
const CpuTopology& cpuTopology();

// A cache's value is its level.
enum class CpuDomain { core, level1Cache, level2Cache, level3Cache, level4Cache, numaNode };

// Groups `cpus` by the domain that they share. Empty if the system has no such domain.
std::vector<Cpus> groupCpus(const Cpus& cpus, CpuDomain domain);

// One bit for each of CpuTopology::nodes. Beyond 64, they share bits.
using NodeSet = uint64_t;

NodeSet nodesOf(const Cpus& cpus);

}  // namespace weft
