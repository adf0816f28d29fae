// Each thread's memory for the local and private variables of the kernel that it runs.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft {

// At least `size` bytes, aligned to limits::alignment, with scratchMargin more on either side.
// Valid until the thread asks again. Null if there is no memory. It holds nothing that a kernel of
// another context left there.
std::byte* threadScratch(size_t size, uint64_t context) noexcept;

// More than this is not worth keeping between launches.
inline constexpr size_t largestKeptScratch = size_t{64} << 20;
void freeThreadScratch() noexcept;

}  // namespace weft
