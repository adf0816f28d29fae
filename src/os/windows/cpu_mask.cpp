#include "os/cpu_mask.h"

#include <windows.h>

#include <algorithm>
#include <atomic>
#include <bit>

namespace weft {

std::optional<CpuMask> CpuMask::ofThisThread() {
  GROUP_AFFINITY affinity{};
  if (!GetThreadGroupAffinity(GetCurrentThread(), &affinity)) return std::nullopt;
  CpuMask mask;
  mask.words_[affinity.Group] = affinity.Mask;
  return mask;
}

// A process's mask covers one group. Only one that leaves something out keeps it from the others.
std::optional<CpuMask> CpuMask::ofProcess() {
  DWORD_PTR own = 0;
  DWORD_PTR all = 0;
  GROUP_AFFINITY thread{};
  if (!GetProcessAffinityMask(GetCurrentProcess(), &own, &all) ||
      !GetThreadGroupAffinity(GetCurrentThread(), &thread))
    return std::nullopt;
  CpuMask mask;
  if (own == all)
    for (WORD group = 0; group < GetActiveProcessorGroupCount(); ++group)
      for (DWORD cpu = 0; cpu < GetActiveProcessorCount(group); ++cpu) mask.add(64 * group + cpu);
  if (own != 0) mask.words_[thread.Group] = own;
  return mask;
}

// Each group gets as many turns as it has CPUs in the mask.
bool CpuMask::apply() const {
  static constinit std::atomic<unsigned> turns = 0;
  unsigned count = 0;
  for (const uint64_t word : words_) count += std::popcount(word);
  if (count == 0) return false;
  GROUP_AFFINITY affinity{};
  for (int left = turns++ % count; (left -= std::popcount(words_[affinity.Group])) >= 0;)
    ++affinity.Group;
  affinity.Mask = words_[affinity.Group];
  return SetThreadGroupAffinity(GetCurrentThread(), &affinity, nullptr);
}

}  // namespace weft
