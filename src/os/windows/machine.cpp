#include "os/machine.h"

#include <windows.h>

#include <algorithm>

#include "support/default_float_state.h"
#include "support/windows/wide_text.h"

namespace weft {
namespace {

using Relation = SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX;

// A core, a cache for data or a NUMA node.
struct Domain {
  CpuDomain kind;
  GROUP_AFFINITY cpus;
  size_t cacheBytes = 0;
  size_t lineBytes = 0;

  bool has(unsigned cpu) const { return cpus.Group == cpu / 64 && (cpus.Mask >> cpu % 64 & 1); }
};

std::vector<Domain> readDomains() {
  DWORD size = 0;
  GetLogicalProcessorInformationEx(RelationAll, nullptr, &size);
  std::vector<std::byte> bytes(size);
  if (!GetLogicalProcessorInformationEx(RelationAll, reinterpret_cast<Relation*>(bytes.data()),
                                        &size))
    return {};
  std::vector<Domain> domains;
  for (size_t at = 0; at < size;) {
    const auto& relation = *reinterpret_cast<const Relation*>(&bytes[at]);
    at += relation.Size;
    if (relation.Relationship == RelationProcessorCore)
      domains.push_back({CpuDomain::core, relation.Processor.GroupMask[0]});
    if (relation.Relationship == RelationNumaNode)
      domains.push_back({CpuDomain::numaNode, relation.NumaNode.GroupMask});
    if (const CACHE_RELATIONSHIP& cache = relation.Cache;
        relation.Relationship == RelationCache && cache.Type != CacheInstruction)
      domains.push_back({CpuDomain{cache.Level}, cache.GroupMask, cache.CacheSize, cache.LineSize});
  }
  return domains;
}

const Domain* domainOf(unsigned cpu, CpuDomain kind) {
  static const auto* const domains = new std::vector(readDomains());
  const auto found = std::ranges::find_if(
      *domains, [&](const Domain& domain) { return domain.kind == kind && domain.has(cpu); });
  return found == domains->end() ? nullptr : &*found;
}

// Leaves `value` as it is if the registry has no such thing.
template <class Value>
void readOfProcessor(const wchar_t* name, DWORD type, Value& value) {
  DWORD size = sizeof value;
  RegGetValueW(HKEY_LOCAL_MACHINE, LR"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", name, type,
               nullptr, &value, &size);
}

// Containers are jobs.
void applyLimitsOfJob(CpuTopology& topology) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION memory{};
  QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &memory, sizeof memory,
                            nullptr);
  if (memory.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_JOB_MEMORY)
    topology.memoryBytes = std::min(topology.memoryBytes, memory.JobMemoryLimit);
  if (memory.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_PROCESS_MEMORY)
    topology.memoryBytes = std::min(topology.memoryBytes, memory.ProcessMemoryLimit);

  JOBOBJECT_CPU_RATE_CONTROL_INFORMATION time{};
  QueryInformationJobObject(nullptr, JobObjectCpuRateControlInformation, &time, sizeof time,
                            nullptr);
  if (!(time.ControlFlags & JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP)) return;
  constexpr unsigned wholeMachine = 10'000;
  const unsigned share = time.CpuRate * GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
  topology.concurrency =
      std::clamp((share + wholeMachine - 1) / wholeMachine, 1U, topology.concurrency);
}

}  // namespace

Cpus permittedCpus() {
  const Cpus cpus = CpuMask::ofProcess().value_or(CpuMask()).cpus();
  return cpus.empty() ? Cpus{0} : cpus;
}

CpuMask sharersOf(unsigned cpu, CpuDomain domain) {
  CpuMask mask;
  if (const Domain* found = domainOf(cpu, domain))
    for (unsigned other = cpu / 64 * 64; other / 64 == cpu / 64; ++other)
      if (found->has(other)) mask.add(other);
  return mask;
}

void describeMachine(CpuTopology& topology) {
  // Wine computes its answers with floats, on which the application may have asked to trap.
  const DefaultFloatState floatState;
  for (const CpuDomain level :
       {CpuDomain::level1Cache, CpuDomain::level2Cache, CpuDomain::level3Cache}) {
    const Domain* cache = domainOf(topology.cpus.front(), level);
    if (!cache) continue;
    topology.cacheBytes = cache->cacheBytes;
    if (level == CpuDomain::level1Cache) topology.cacheLineBytes = cache->lineBytes;
  }

  MEMORYSTATUSEX memory{.dwLength = sizeof memory};
  GlobalMemoryStatusEx(&memory);
  topology.memoryBytes = memory.ullTotalPhys;
  topology.concurrency = topology.cpus.size();
  applyLimitsOfJob(topology);

  wchar_t name[256] = {};
  readOfProcessor(L"ProcessorNameString", RRF_RT_REG_SZ, name);
  topology.name = toUtf8(name);
  topology.name.erase(topology.name.find_last_not_of(' ') + 1);
  readOfProcessor(L"~MHz", RRF_RT_REG_DWORD, topology.megahertz);
}

}  // namespace weft
