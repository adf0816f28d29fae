#include "support/check_abi.h"

namespace weft {

void checkRefused(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                  const char* name, MemoryKind memory, int64_t offset, uint64_t bytes,
                  uint64_t objectBytes) {
  launch->watcher->refused({launch, site, first, inGroup},
                           {name, memory, offset, bytes, objectBytes});
}

void checkAccessed(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                   const char* name, MemoryKind memory, int64_t offset, uint64_t bytes,
                   uint64_t objectBytes, uintptr_t address, uint64_t actor, uint64_t digest) {
  launch->watcher->accessed({launch, site, first, inGroup},
                            {name, memory, offset, bytes, objectBytes, address, actor, digest});
}

void checkBarrier(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                  uint64_t fenceFlags) {
  launch->watcher->reachedBarrier({launch, site, first, inGroup}, fenceFlags);
}

}  // namespace weft
