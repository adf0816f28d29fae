// The processors and memory that this process may use.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace weft {

struct CpuTopology {
  std::vector<unsigned> cpus;  // Those in the affinity mask, in rising order. Never empty.
  unsigned concurrency;        // Their number, or fewer under a cgroup's quota.
  size_t cacheLineBytes;
  size_t cacheBytes;   // Of the last level.
  size_t memoryBytes;  // Physical memory, or less under a cgroup's limit.
  std::string name;
  unsigned megahertz;  // Zero if the system does not say.
};

// Read once, at first use. Whatever the system hides gets a plausible default.
const CpuTopology& cpuTopology();

enum class CpuDomain { level1Cache = 1, level2Cache, level3Cache, level4Cache, numaNode };

// Groups `cpus` by the cache or node that they share. Empty if the system has no such domain.
std::vector<std::vector<unsigned>> groupCpus(const std::vector<unsigned>& cpus, CpuDomain domain);

}  // namespace weft
