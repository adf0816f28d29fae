#include "os/cpu_mask.h"

#include <bit>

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

Cpus CpuMask::cpus() const {
  Cpus cpus;
  for (size_t word = 0; word < words_.size(); ++word)
    for (uint64_t left = words_[word]; left != 0; left &= left - 1)
      cpus.push_back(64 * word + std::countr_zero(left));
  return cpus;
}

}  // namespace weft
