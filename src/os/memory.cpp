#include "os/memory.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>

namespace weft {

size_t pageBytes() { return getpagesize(); }

std::span<std::byte> mapMemory(size_t size) {
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return {};
  return {static_cast<std::byte*>(start), size};
}

// A huge page must be aligned to its size, so this maps more than it needs and trims both ends.
std::span<std::byte> mapHugeMemory(size_t size) {
  if (size < hugePageBytes) return mapMemory(size);
  const std::span<std::byte> whole = mapMemory(size + hugePageBytes);
  if (whole.empty()) return {};
  const size_t skipped = -reinterpret_cast<uintptr_t>(whole.data()) % hugePageBytes;
  unmapMemory(whole.first(skipped));
  unmapMemory(whole.subspan(skipped + size));
  askForHugePages(whole.subspan(skipped, size));
  return whole.subspan(skipped, size);
}

void unmapMemory(std::span<std::byte> block) {
  if (!block.empty()) munmap(block.data(), block.size());
}

void askForHugePages(std::span<std::byte> block) {
  madvise(block.data(), block.size(), MADV_HUGEPAGE);
}

bool isAddressSpaceLimited() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
}

}  // namespace weft
