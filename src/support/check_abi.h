// How the code of checked mode calls the driver.
#pragma once

#include <bit>
#include <utility>

#include "support/kernel_abi.h"

namespace weft {

// What a pointer argument leads into.
struct ArgumentExtent {
  uint64_t start;  // Where in it the pointer is.
  uint64_t bytes;
  uint64_t writableBytes;
  uint64_t writtenBytes = 0;  // So many from its beginning are known to hold values.
  uint64_t isWriteOnly = 0;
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

// A place in a kernel's code. Those that are traced lie in one array, and the rest in another.
struct CheckSite {
  enum class Action : uint32_t {
    other,  // No access to memory.
    read,
    volatileRead,
    atomicRead,
    write,
    atomicWrite,
    atomicUpdate,
  };

  bool writes() const { return action >= Action::write; }
  // OpenCL C 1.2 has no atomic load, so programs use a volatile one.
  bool isAtomic() const { return action != Action::read && action != Action::write; }
  const CheckSite* sibling(uint32_t otherIndex) const { return this - index + otherIndex; }

  const char* file;      // Empty if the program has no line information.
  const char* text;      // Of the line; empty if the source is not at hand.
  const char* fileText;  // Empty if the source is on disk.
  const char* function;
  // The variable, argument or operation, if it is always the same. Equal names are one string.
  const char* subject;
  const CheckSite* caller;  // Null in the kernel itself.
  uint32_t line;
  uint32_t column;
  uint32_t index;
  Action action = Action::other;
  uint32_t alignment = 1;
  uint32_t elementBytes;  // Zero if the access counts as one element.
  bool isTraced;          // It takes part in the search for races.
  // Atomics may order an access with the first of these after one with the second.
  bool mayFollowAcquire;
  bool mayPrecedeRelease;
  bool isRestrict;
  bool mayMeetRestrict;  // The kernel has a restrict argument, and its buffers overlap.
  bool isAsyncCopy;
  bool mayMixSizes;  // Its memory may be traced both in words and in bytes.
};

// With the values that come with each, where generated code reports it.
enum class Fault : uint64_t {
  outOfBounds,
  misaligned,
  readOnly,
  race,
  aliasedRestrict,
  partialBarrier,
  partialCopy,
  unequalCopy,
  unwaitedCopy,
  copyInFlight,
  invalidEvent,
  endlessLoop,
  innerBounds,      // The index and the array's length.
  vectorBounds,     // The same for a vector.
  writeOnly,        // None.
  uninitialized,    // The index of the site that read the value, plus one.
  partialSubGroup,  // The work-items that came, and all.
  broadcastRange,   // The id, the size, and whether it is that of a work-group.
  broadcastSource,  // The id, another's, and the same.
  imageBounds,      // For each axis, the coordinate in the low half and the size above it.
  imageType,        // The channel type.
  imageSampler,     // Whether the coordinates are integers.
  divisionByZero,   // None.
  signedOverflow,   // Both operands, and their bits.
  conversionRange,  // The number as a double, the integer's bits and whether it is signed.
  productRange,     // Both factors.
  newNan,           // None.
};
using FaultValues = std::array<int64_t, 3>;

// OpenCL C's CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE.
inline constexpr uint64_t localFenceFlag = 1;
inline constexpr uint64_t globalFenceFlag = 2;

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
};

// A bit for each lane of a packet.
struct LaneSet {
  size_t first() const {
    return halves[0] != 0 ? std::countr_zero(halves[0]) : 64 + std::countr_zero(halves[1]);
  }
  size_t count() const { return std::popcount(halves[0]) + std::popcount(halves[1]); }
  bool isEmpty() const { return (halves[0] | halves[1]) == 0; }
  void add(size_t lane) { halves[lane / 64] |= uint64_t{1} << lane % 64; }
  void remove(size_t lane) { halves[lane / 64] &= ~(uint64_t{1} << lane % 64); }
  template <class Work>
  [[gnu::always_inline]] void forEach(Work work) const {
    uint64_t next = halves[1];
    for (uint64_t left = halves[0], base = 0;; left = std::exchange(next, 0), base = 64) {
      for (; left != 0; left &= left - 1) work(base + std::countr_zero(left));
      if (next == 0) return;
    }
  }

  std::array<uint64_t, 2> halves;
};

// The arguments of a call that differ between the lanes of a packet, each as a row of `count`.
struct CheckLanes {
  enum Row { first, inGroup, offset, address, actor, digest, unwritten, rowCount };

  uint64_t& at(Row row, size_t lane) const { return rows[row * count + lane]; }
  CheckVisit visitOf(size_t lane) const {
    return {launch, site, at(first, lane), at(inGroup, lane)};
  }

  const Launch* launch;
  const CheckSite* site;
  uint64_t* rows;
  uint64_t count;
  LaneSet active;
};

// Accesses to one object. Of the rows:
// - `actor` is the work-item, or the first of a sub-group that has barriers, in 32 bits;
// - `digest` is 32 bits of the value that is written, or for a copy the address that it comes from;
// - `unwritten` has a bit for each element that is given an uninitialised value, and gets one for
//   each that nothing had written.
struct AccessedLanes : CheckLanes {
  CheckedAccess accessOf(size_t lane) const {
    return {name,  memory,      static_cast<int64_t>(at(offset, lane)),
            bytes, objectBytes, at(address, lane)};
  }

  const char* name;
  MemoryKind memory;
  uint64_t bytes;
  bool isCopy;
  uint64_t objectBytes;
};

// Called from all threads of a launch at once.
class Watcher {
 public:
  virtual const MemoryRange& memoryAround(uintptr_t address) const noexcept = 0;
  virtual void refused(const CheckVisit& visit, const CheckedAccess& access) noexcept = 0;
  virtual void faulted(const CheckVisit& visit, Fault fault,
                       const FaultValues& values) noexcept = 0;
  // Comes at every `interval` trips, which count from where the loop was entered.
  virtual void looped(const CheckVisit& visit, uint64_t trips, uint64_t interval) noexcept = 0;
  // The group's flags for a local variable: a byte for each of its own, which is zero until that is
  // written. They have a scratchMargin on either side.
  virtual const uint8_t* flagsOfLocal(const CheckVisit& visit, uintptr_t address,
                                      uint64_t bytes) noexcept = 0;
  virtual void accessed(const AccessedLanes& lanes) noexcept = 0;
  virtual void reachedBarrier(const CheckLanes& lanes, uint64_t fenceFlags) noexcept = 0;
  // `digest` is of the other arguments. Returns the copy's event, which is never zero.
  virtual uint64_t startedCopy(const CheckVisit& visit, uint64_t digest,
                               uint64_t event) noexcept = 0;
  virtual void awaited(const CheckVisit& visit, uint64_t event) noexcept = 0;

 protected:
  ~Watcher() = default;
};

// Each passes on to the launch's Watcher. Lanes call them one by one, with the fields as arguments.
const MemoryRange* checkLookUp(const Launch* launch, uintptr_t address);
const uint8_t* checkLocalFlags(const Launch* launch, uintptr_t address, uint64_t bytes,
                               uint64_t first);
void checkRefused(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                  const char* name, MemoryKind memory, int64_t offset, uint64_t bytes,
                  uint64_t objectBytes, uintptr_t address);
void checkFaulted(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                  Fault fault, int64_t a, int64_t b, int64_t c);
void checkLooped(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                 uint64_t trips, uint64_t interval);
uint64_t checkAccessed(const Launch* launch, const CheckSite* site, uint64_t first,
                       uint64_t inGroup, const char* name, MemoryKind memory, int64_t offset,
                       uint64_t bytes, uint64_t objectBytes, uintptr_t address, uint64_t actor,
                       uint64_t digest, uint64_t isCopy, uint64_t unwritten);
void checkBarrier(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                  uint64_t fenceFlags);
uint64_t checkCopy(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
                   uint64_t digest, uint64_t event);
void checkWait(const Launch* launch, const CheckSite* site, uint64_t first, uint64_t inGroup,
               uint64_t event);

// The two that are called most have forms for a whole packet: see emit/widen/packet_call.h.
void checkAccessedInLanes(const Launch* launch, const CheckSite* site, const char* name,
                          MemoryKind memory, uint64_t bytes, uint64_t objectBytes, uint64_t isCopy,
                          uint64_t* rows, uint64_t count, uint64_t low, uint64_t high);
void checkBarrierInLanes(const Launch* launch, const CheckSite* site, uint64_t fenceFlags,
                         uint64_t* rows, uint64_t count, uint64_t low, uint64_t high);

}  // namespace weft
