#include "os/cpu_topology.h"

#include <algorithm>

#include "os/machine.h"
#include "support/cpu_level.h"

namespace weft {
namespace {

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
  CpuTopology topology{};
  topology.nodes = groupsOrWhole(permittedCpus(), CpuDomain::numaNode);
  for (Cpus& node : topology.nodes) {
    node = neighboursTogether(node);
    topology.cpus.insert(topology.cpus.end(), node.begin(), node.end());
  }
  describeMachine(topology);
  topology.cacheLineBytes = std::max<size_t>(topology.cacheLineBytes, 64);
  if (topology.cacheBytes == 0) topology.cacheBytes = size_t{8} << 20;
  if (topology.name.empty()) topology.name = isAArch64 ? "AArch64 processor" : "x86-64 processor";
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
    const CpuMask sharers = sharersOf(left.front(), domain);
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
