#include "support/check_abi.h"

namespace weft {

const MemoryRange* checkLookUp(const Launch* launch, uintptr_t address) {
  return &launch->watcher->memoryAround(address);
}

const uint8_t* checkLocalFlags(const Launch* launch, uintptr_t address, uint64_t bytes,
                               uint64_t first) {
  return launch->watcher->flagsOfLocal({launch, nullptr, first, 0}, address, bytes);
}

void checkRefused(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                  const char* name, MemoryKind memory, int64_t offset, uint64_t bytes,
                  uint64_t objectBytes, uintptr_t address) {
  launch->watcher->refused({launch, site, first, inGroup},
                           {name, memory, offset, bytes, objectBytes, address});
}

void checkFaulted(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                  Fault fault, int64_t a, int64_t b, int64_t c) {
  launch->watcher->faulted({launch, site, first, inGroup}, fault, {a, b, c});
}

void checkLooped(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                 uint64_t trips, uint64_t interval) {
  launch->watcher->looped({launch, site, first, inGroup}, trips, interval);
}

uint64_t checkAccessed(const Launch* launch, const CheckSite* site, uint64_t first,
                       uint64_t inGroup, const char* name, MemoryKind memory, int64_t offset,
                       uint64_t bytes, uint64_t objectBytes, uintptr_t address, uint64_t actor,
                       uint64_t digest, uint64_t isCopy, uint64_t unwritten) {
  uint64_t rows[] = {first,  inGroup,  static_cast<uint64_t>(offset), address, actor,
                     digest, unwritten};
  checkAccessedInLanes(launch, site, name, memory, bytes, objectBytes, isCopy, rows, 1, 1, 0);
  return rows[CheckLanes::unwritten];
}

void checkBarrier(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                  uint64_t fenceFlags) {
  uint64_t rows[] = {first, inGroup};
  checkBarrierInLanes(launch, site, fenceFlags, rows, 1, 1, 0);
}

uint64_t checkCopy(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                   uint64_t digest, uint64_t event) {
  return launch->watcher->startedCopy({launch, site, first, inGroup}, digest, event);
}

void checkWait(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
               uint64_t event) {
  launch->watcher->awaited({launch, site, first, inGroup}, event);
}

void checkAccessedInLanes(const Launch* launch, const CheckSite* site, const char* name,
                          MemoryKind memory, uint64_t bytes, uint64_t objectBytes, uint64_t isCopy,
                          uint64_t* rows, uint64_t count, uint64_t low, uint64_t high) {
  if ((low | high) == 0) return;
  launch->watcher->accessed(
      {{launch, site, rows, count, {{low, high}}}, name, memory, bytes, isCopy != 0, objectBytes});
}

void checkBarrierInLanes(const Launch* launch, const CheckSite* site, uint64_t fenceFlags,
                         uint64_t* rows, uint64_t count, uint64_t low, uint64_t high) {
  if ((low | high) == 0) return;
  launch->watcher->reachedBarrier({launch, site, rows, count, {{low, high}}}, fenceFlags);
}

}  // namespace weft
