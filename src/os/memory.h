// Memory, straight from the system. Nothing here throws, and only the last two use the heap.
#pragma once

#include <cstddef>
#include <span>

namespace weft {

inline constexpr size_t hugePageBytes = size_t{2} << 20;

size_t pageBytes();

// Zeroed, readable and writable. Empty if the system refuses.
std::span<std::byte> mapMemory(size_t size);
// The same, for a multiple of the page size. From hugePageBytes on, it asks for huge pages.
std::span<std::byte> mapHugeMemory(size_t size);
// Takes a whole block, and does nothing with an empty one.
void unmapMemory(std::span<std::byte> block);

bool isAddressSpaceLimited();

// `size` is a multiple of `alignment`. Null if there is no memory.
void* allocateAligned(size_t size, size_t alignment);
void freeAligned(void* block);

}  // namespace weft
