// Blocks that are smaller than a huge page, cut from large ones. One fault then maps many of them.
#pragma once

#include <cstddef>

#include "runtime/memory/large_blocks.h"

namespace weft {

inline constexpr size_t smallestSlabBlock = size_t{16} << 10;
inline constexpr size_t largestSlabBlock = (size_t{2} << 20) - 1;

struct Slab;

struct SlabBlock {
  std::byte* start = nullptr;  // Aligned to limits::alignment. Null if the system refuses.
  Slab* slab = nullptr;
};

// As with a large block, it holds zeros or what was last left in it under the same key.
SlabBlock obtainSlabBlock(size_t size, ReuseKey key);
void returnSlabBlock(SlabBlock block);

}  // namespace weft
