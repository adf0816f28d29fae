// Short-lived blocks that one thread allocates and another frees, which is malloc's slowest case.
#pragma once

#include <cstddef>

namespace weft {

// The block is aligned to limits::alignment. Fails with std::bad_alloc.
void* allocateBlock(size_t size);
void freeBlock(void* block, size_t size) noexcept;

}  // namespace weft
