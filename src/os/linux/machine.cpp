#include "os/machine.h"

#include <fmt/core.h>

#include <unistd.h>

#include <algorithm>

#include "os/linux/cgroup.h"
#include "os/linux/openmp_places.h"
#include "os/system_file.h"

namespace weft {
namespace {

std::string cpuFolder(unsigned cpu) { return fmt::format("/sys/devices/system/cpu/cpu{}", cpu); }

std::string cpuInfoField(std::string_view key) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);)
    if (const size_t colon = line.find(": "); line.starts_with(key) && colon != std::string::npos)
      return line.substr(colon + 2);
  return {};
}

std::optional<std::string> dataCacheFolder(unsigned cpu, size_t level) {
  for (unsigned index = 0;; ++index) {
    std::string folder = fmt::format("{}/cache/index{}", cpuFolder(cpu), index);
    const std::optional<size_t> found = numberIn(folder + "/level");
    if (!found) return std::nullopt;
    if (found == level && firstLine(folder + "/type") != "Instruction") return folder;
  }
}

size_t lastCacheBytes(unsigned cpu) {
  for (size_t level = 3; level > 0; --level)
    if (const std::optional<std::string> folder = dataCacheFolder(cpu, level))
      if (const std::optional<size_t> kibibytes = numberIn(*folder + "/size"))
        return *kibibytes << 10;
  return 0;
}

unsigned clockMegahertz(unsigned cpu) {
  if (const std::optional<size_t> kilohertz =
          numberIn(cpuFolder(cpu) + "/cpufreq/cpuinfo_max_freq"))
    return *kilohertz / 1000;
  return leadingNumber(cpuInfoField("cpu MHz")).value_or(0);
}

std::string listOfSharers(unsigned cpu, CpuDomain domain) {
  if (domain == CpuDomain::core)
    return firstLine(cpuFolder(cpu) + "/topology/thread_siblings_list");
  if (domain != CpuDomain::numaNode) {
    const std::optional<std::string> folder = dataCacheFolder(cpu, static_cast<size_t>(domain));
    return folder ? firstLine(*folder + "/shared_cpu_list") : std::string();
  }
  // Nodes are listed in the same form as CPUs.
  for (const unsigned node : CpuMask::ofList(firstLine("/sys/devices/system/node/online")).cpus())
    if (std::string list = firstLine(fmt::format("{}/node{}/cpulist", cpuFolder(cpu), node));
        !list.empty())
      return list;
  return {};
}

}  // namespace

// The main thread's mask: the calling thread may be one that the application has pinned.
Cpus permittedCpus() {
  if (const std::optional<CpuMask> mask = CpuMask::ofProcess())
    return widenToOpenMpPlaces(*mask).cpus();
  return CpuMask::ofList(fmt::format("0-{}", std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L) - 1))
      .cpus();
}

CpuMask sharersOf(unsigned cpu, CpuDomain domain) {
  return CpuMask::ofList(listOfSharers(cpu, domain));
}

void describeMachine(CpuTopology& topology) {
  const CgroupLimits limits = readCgroupLimits();
  topology.concurrency = std::min(topology.cpus.size(), limits.cpus);
  topology.cacheLineBytes = std::max(sysconf(_SC_LEVEL1_DCACHE_LINESIZE), 0L);
  topology.cacheBytes = lastCacheBytes(topology.cpus.front());
  topology.memoryBytes =
      std::min<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), limits.memoryBytes);
  topology.name = cpuInfoField("model name");
  topology.megahertz = clockMegahertz(topology.cpus.front());
}

}  // namespace weft
