#include "os/cpu_mask.h"

#include "os/system_file.h"

namespace weft {

CpuMask::CpuMask(std::span<const unsigned> cpus) {
  for (const unsigned cpu : cpus) add(cpu);
}

CpuMask CpuMask::ofList(std::string_view list) {
  CpuMask mask;
  while (const std::optional<size_t> first = leadingNumber(list)) {
    const std::string_view range = list.substr(0, list.find(','));
    const size_t last = leadingNumber(range.substr(range.find('-') + 1)).value_or(*first);
    for (size_t cpu = *first; cpu <= last && cpu < capacity; ++cpu) mask.add(cpu);
    list.remove_prefix(std::min(range.size() + 1, list.size()));
  }
  return mask;
}

std::optional<CpuMask> CpuMask::ofThread(pid_t thread) {
  CpuMask mask;
  if (sched_getaffinity(thread, sizeof mask.sets_, mask.sets_) != 0) return std::nullopt;
  return mask;
}

Cpus CpuMask::cpus() const {
  const size_t count = CPU_COUNT_S(sizeof sets_, sets_);
  Cpus cpus;
  for (unsigned cpu = 0; cpus.size() < count; ++cpu)
    if (has(cpu)) cpus.push_back(cpu);
  return cpus;
}

}  // namespace weft
