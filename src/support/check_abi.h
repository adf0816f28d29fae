// How the code of checked mode calls the driver.
#pragma once

#include "support/kernel_abi.h"

namespace weft {

// What a pointer argument leads into.
struct ArgumentExtent {
  uint64_t start;  // Where in it the pointer is.
  uint64_t bytes;
  uint64_t writableBytes;
};

// The extent of a pointer to memory that the driver knows nothing of.
inline constexpr ArgumentExtent unknownExtent = {uint64_t{1} << 62, uint64_t{1} << 63,
                                                 uint64_t{1} << 63};

struct MemoryRange {
  const char* name;
  uintptr_t begin;
  uint64_t bytes;
  uint64_t writableBytes;
};

// A place in a kernel's code. All of a kernel's lie in one array.
struct CheckSite {
  enum class Action : uint32_t { read, write, atomicRead, atomicWrite, atomicUpdate, barrier };

  bool reads() const { return action != Action::write && action != Action::atomicWrite; }
  bool writes() const { return action != Action::read && action != Action::atomicRead; }
  bool isAtomic() const { return action != Action::read && action != Action::write; }

  const char* file;      // Empty if the program has no line information.
  const char* text;      // Of the line; empty if the source is not at hand.
  const char* fileText;  // Empty if the source is on disk.
  uint32_t line;
  uint32_t column;
  uint32_t index;
  Action action;
  uint32_t alignment;
  // Atomics may order an access with the first of these after one with the second.
  bool mayFollowAcquire;
  bool mayPrecedeRelease;
};

enum class MemoryKind : uint64_t { privateMemory, global, constant, local };

// A work-item at a site. Each field is one 64-bit argument of the call.
struct CheckVisit {
  uint64_t item() const { return first + inGroup; }

  const Launch* launch;
  const CheckSite* site;
  uint64_t first;  // The groups before its own, times their size; with no groups, its linear id.
  uint64_t inGroup;
};

struct CheckedAccess {
  const char* name;  // Of the argument or the variable.
  MemoryKind memory;
  int64_t offset;
  uint64_t bytes;
  uint64_t objectBytes;
  uintptr_t address;  // For a refused access to a variable, only its offset.
  // These serve the search for races.
  uint64_t actor;   // As `inGroup`, or that of the first in a sub-group that has barriers.
  uint64_t digest;  // Of the value that is written, unless that is copied from `source`.
  const std::byte* source;
};

// Called from all threads of a launch at once.
class Watcher {
 public:
  virtual const MemoryRange& memoryAround(uintptr_t address) const noexcept = 0;
  virtual void refused(const CheckVisit& visit, const CheckedAccess& access) noexcept = 0;
  virtual void accessed(const CheckVisit& visit, const CheckedAccess& access) noexcept = 0;
  virtual void reachedBarrier(const CheckVisit& visit, uint64_t fenceFlags) noexcept = 0;

 protected:
  ~Watcher() = default;
};

// Each passes on to the launch's Watcher. Lanes call them one by one, with the fields as arguments.
const MemoryRange* checkLookUp(const Launch* launch, uintptr_t address);
void checkRefused(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                  const char* name, MemoryKind memory, int64_t offset, uint64_t bytes,
                  uint64_t objectBytes, uintptr_t address);
void checkAccessed(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                   const char* name, MemoryKind memory, int64_t offset, uint64_t bytes,
                   uint64_t objectBytes, uintptr_t address, uint64_t actor, uint64_t digest,
                   const std::byte* source);
void checkBarrier(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                  uint64_t fenceFlags);

}  // namespace weft
