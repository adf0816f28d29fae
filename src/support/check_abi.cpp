#include "support/check_abi.h"

namespace weft {

const MemoryRange* checkLookUp(const Launch* launch, uintptr_t address) {
  return &launch->watcher->memoryAround(address);
}

void checkRefused(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                  const char* name, MemoryKind memory, int64_t offset, uint64_t bytes,
                  uint64_t objectBytes, uintptr_t address) {
  launch->watcher->refused({launch, site, first, inGroup},
                           {name, memory, offset, bytes, objectBytes, address});
}

void checkAccessed(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                   const char* name, MemoryKind memory, int64_t offset, uint64_t bytes,
                   uint64_t objectBytes, uintptr_t address, uint64_t actor, uint64_t digest,
                   const std::byte* source) {
  launch->watcher->accessed(
      {launch, site, first, inGroup},
      {name, memory, offset, bytes, objectBytes, address, actor, digest, source});
}

void checkBarrier(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                  uint64_t fenceFlags) {
  launch->watcher->reachedBarrier({launch, site, first, inGroup}, fenceFlags);
}

}  // namespace weft
