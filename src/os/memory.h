// Pages of memory, straight from the system. Nothing here allocates, locks or throws.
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
// Does nothing with an empty block.
void unmapMemory(std::span<std::byte> block);

void askForHugePages(std::span<std::byte> block);

bool isAddressSpaceLimited();

}  // namespace weft
