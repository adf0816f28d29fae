// Each thread's memory for the local and private variables of the kernel that it runs.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft {

// At least `size` bytes, aligned to limits::alignment, with scratchMargin more on either side.
// Valid until the thread asks again. Null if there is no memory. It holds nothing that a kernel of
// another context left there.
std::byte* threadScratch(size_t size, uint64_t context) noexcept;

// Frees the thread's scratch if it is too large to keep between launches.
void trimThreadScratch() noexcept;

}  // namespace weft
