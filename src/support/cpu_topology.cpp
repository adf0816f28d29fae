#include "support/cpu_topology.h"

#include <fmt/core.h>

#include <sched.h>
#include <unistd.h>

#include <algorithm>

#include "support/cgroup.h"
#include "support/cpu_level.h"
#include "support/system_file.h"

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

// The main thread's mask: the calling thread may be one that the application has pinned.
std::vector<unsigned> permittedCpus() {
  std::vector<unsigned> cpus;
  cpu_set_t mask;
  if (sched_getaffinity(getpid(), sizeof mask, &mask) == 0) {
    for (unsigned cpu = 0; cpu < CPU_SETSIZE; ++cpu)
      if (CPU_ISSET(cpu, &mask)) cpus.push_back(cpu);
  } else {
    const long online = std::clamp<long>(sysconf(_SC_NPROCESSORS_ONLN), 1, CPU_SETSIZE);
    for (unsigned cpu = 0; cpu < online; ++cpu) cpus.push_back(cpu);
  }
  return cpus;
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
  return size_t{8} << 20;
}

unsigned clockMegahertz(unsigned cpu) {
  if (const std::optional<size_t> kilohertz =
          numberIn(cpuFolder(cpu) + "/cpufreq/cpuinfo_max_freq"))
    return *kilohertz / 1000;
  return leadingNumber(cpuInfoField("cpu MHz")).value_or(0);
}

CpuTopology readTopology() {
  const CgroupLimits limits = readCgroupLimits();
  CpuTopology topology;
  topology.cpus = permittedCpus();
  topology.concurrency = std::min(topology.cpus.size(), limits.cpus);
  topology.cacheLineBytes = std::max(sysconf(_SC_LEVEL1_DCACHE_LINESIZE), 64L);
  topology.cacheBytes = lastCacheBytes(topology.cpus.front());
  topology.memoryBytes =
      std::min<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), limits.memoryBytes);
  topology.name = cpuInfoField("model name");
  if (topology.name.empty()) topology.name = isAArch64 ? "AArch64 processor" : "x86-64 processor";
  topology.megahertz = clockMegahertz(topology.cpus.front());
  return topology;
}

// Text that is the same for all the CPUs of one domain, and empty if the CPU is in none.
std::string domainKey(unsigned cpu, CpuDomain domain) {
  if (domain != CpuDomain::numaNode) {
    const std::optional<std::string> folder = dataCacheFolder(cpu, static_cast<size_t>(domain));
    return folder ? firstLine(*folder + "/shared_cpu_list") : std::string();
  }
  // A list such as "0-3", which ends with the highest node.
  const std::string nodes = firstLine("/sys/devices/system/node/online");
  const size_t last = leadingNumber(nodes.substr(nodes.find_last_of(",-") + 1)).value_or(0);
  for (size_t node = 0; node <= last; ++node) {
    std::string list = firstLine(fmt::format("{}/node{}/cpulist", cpuFolder(cpu), node));
    if (!list.empty()) return list;
  }
  return {};
}

}  // namespace

const CpuTopology& cpuTopology() {
  // Never destroyed, since threads and static destructors may ask while the process exits.
  static const CpuTopology* const topology = new CpuTopology(readTopology());
  return *topology;
}

std::vector<std::vector<unsigned>> groupCpus(const std::vector<unsigned>& cpus, CpuDomain domain) {
  std::vector<std::string> keys;
  std::vector<std::vector<unsigned>> groups;
  for (const unsigned cpu : cpus) {
    std::string key = domainKey(cpu, domain);
    if (key.empty()) return {};
    const size_t group = std::ranges::find(keys, key) - keys.begin();
    if (group == keys.size()) {
      keys.push_back(std::move(key));
      groups.emplace_back();
    }
    groups[group].push_back(cpu);
  }
  return groups;
}

}  // namespace weft
