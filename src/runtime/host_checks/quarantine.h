// Keeps what the application has released from being used again for a while. A stale handle or
// pointer is then known for one, and is not taken for whatever came next.
#pragma once

#include <cstddef>

#include "runtime/host_checks/host_call.h"

namespace weft {

class Storage;

// The block of an object that has been destroyed. `free` gets it and `size` much later.
void quarantine(void* block, size_t size, void (*free)(void*, size_t)) noexcept;

inline void dispose(void* block, size_t size, void (*free)(void*, size_t)) noexcept {
  if (checksHost()) [[unlikely]]
    quarantine(block, size, free);
  else
    free(block, size);
}

// The bytes of a shared allocation.
void quarantine(Storage storage);
bool isInFreedAllocation(const void* pointer);

}  // namespace weft
