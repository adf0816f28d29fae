#include "os/memory.h"

#include <malloc.h>
#include <windows.h>

namespace weft {

size_t pageBytes() { return 4096; }

std::span<std::byte> mapMemory(size_t size) {
  void* start = VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (!start) return {};
  return {static_cast<std::byte*>(start), size};
}

// Large pages need a privilege that hardly any user has, and cannot be paged out.
std::span<std::byte> mapHugeMemory(size_t size) { return mapMemory(size); }

void unmapMemory(std::span<std::byte> block) {
  if (!block.empty()) VirtualFree(block.data(), 0, MEM_RELEASE);
}

bool isAddressSpaceLimited() { return false; }

void* allocateAligned(size_t size, size_t alignment) { return _aligned_malloc(size, alignment); }

void freeAligned(void* block) { _aligned_free(block); }

}  // namespace weft
