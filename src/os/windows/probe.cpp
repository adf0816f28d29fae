#include "os/probe.h"

#include <windows.h>

#include <cstring>

namespace weft {
namespace {

// Whether all the pages are committed, and none has a protection among `refused`.
bool hasPages(const void* start, size_t size, DWORD refused) {
  const auto first = reinterpret_cast<uintptr_t>(start);
  for (size_t seen = 0; seen < size;) {
    MEMORY_BASIC_INFORMATION region;
    if (!VirtualQuery(static_cast<const char*>(start) + seen, &region, sizeof region) ||
        region.State != MEM_COMMIT || region.Protect & refused)
      return false;
    seen = reinterpret_cast<uintptr_t>(region.BaseAddress) + region.RegionSize - first;
  }
  return true;
}

}  // namespace

bool copyIfReadable(void* target, const void* source, size_t size) {
  if (!hasPages(source, size, PAGE_NOACCESS | PAGE_EXECUTE | PAGE_GUARD)) return false;
  std::memcpy(target, source, size);
  return true;
}

bool isMapped(const void* start, size_t size) { return hasPages(start, size, 0); }

}  // namespace weft
