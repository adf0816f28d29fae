#include "os/cpu_topology.h"

#include <fmt/core.h>

#include <unistd.h>

#include <algorithm>

#include "os/cgroup.h"
#include "os/openmp_places.h"
#include "os/system_file.h"
#include "support/cpu_level.h"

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
Cpus permittedCpus() {
  if (const std::optional<CpuMask> mask = CpuMask::ofThread(getpid()))
    return widenToOpenMpPlaces(*mask).cpus();
  return CpuMask::ofList(fmt::format("0-{}", std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L) - 1))
      .cpus();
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

// The list of the CPUs that share a domain with this one. Empty if it is in none.
std::string sharersOf(unsigned cpu, CpuDomain domain) {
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

// As groupCpus, but without such a domain they are all one group.
std::vector<Cpus> groupsOrWhole(const Cpus& cpus, CpuDomain domain) {
  std::vector<Cpus> groups = groupCpus(cpus, domain);
  if (groups.empty()) groups.push_back(cpus);
  return groups;
}

// Linux may number CPUs by turns from each node, and a core's second thread after all first ones.
Cpus neighboursTogether(const Cpus& ofOneNode) {
  if (ofOneNode.size() <= 2) return ofOneNode;
  Cpus ordered;
  for (const Cpus& cache : groupsOrWhole(ofOneNode, CpuDomain::level3Cache))
    for (const Cpus& core : groupsOrWhole(cache, CpuDomain::core))
      ordered.insert(ordered.end(), core.begin(), core.end());
  return ordered;
}

CpuTopology readTopology() {
  const CgroupLimits limits = readCgroupLimits();
  CpuTopology topology;
  topology.nodes = groupsOrWhole(permittedCpus(), CpuDomain::numaNode);
  for (Cpus& node : topology.nodes) {
    node = neighboursTogether(node);
    topology.cpus.insert(topology.cpus.end(), node.begin(), node.end());
  }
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

}  // namespace

const CpuTopology& cpuTopology() {
  // Never destroyed, since threads and static destructors may ask while the process exits.
  static const CpuTopology* const topology = new CpuTopology(readTopology());
  return *topology;
}

std::vector<Cpus> groupCpus(const Cpus& cpus, CpuDomain domain) {
  std::vector<Cpus> groups;
  for (Cpus left = cpus; !left.empty();) {
    const CpuMask sharers = CpuMask::ofList(sharersOf(left.front(), domain));
    if (!sharers.has(left.front())) return {};
    const auto isSharer = [&](unsigned cpu) { return sharers.has(cpu); };
    std::ranges::copy_if(left, std::back_inserter(groups.emplace_back()), isSharer);
    std::erase_if(left, isSharer);
  }
  return groups;
}

NodeSet nodesOf(const Cpus& cpus) {
  const CpuMask mask(cpus);
  const std::vector<Cpus>& nodes = cpuTopology().nodes;
  NodeSet set = 0;
  for (size_t node = 0; node < nodes.size(); ++node)
    if (std::ranges::any_of(nodes[node], [&](unsigned cpu) { return mask.has(cpu); }))
      set |= NodeSet{1} << node % 64;
  return set;
}

}  // namespace weft
