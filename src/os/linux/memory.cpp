#include "os/memory.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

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
  madvise(whole.data() + skipped, size, MADV_HUGEPAGE);
  return whole.subspan(skipped, size);
}

void unmapMemory(std::span<std::byte> block) {
  if (!block.empty()) munmap(block.data(), block.size());
}

bool isAddressSpaceLimited() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
}

void* allocateAligned(size_t size, size_t alignment) { return std::aligned_alloc(alignment, size); }

void freeAligned(void* block) { std::free(block); }

}  // namespace weft
