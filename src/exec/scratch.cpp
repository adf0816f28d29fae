#include "exec/scratch.h"

#include <algorithm>
#include <bit>

#include "os/memory.h"
#include "os/thread_exit.h"
#include "support/kernel_abi.h"

namespace weft {
namespace {

constexpr size_t smallestMapping = size_t{512} << 10;

// Trivial, so that a kernel may still run from a static or thread-local destructor.
struct Mapping {
  std::byte* start;
  size_t size;
  size_t used;  // The bytes after these are still zero.
  uint64_t context;
};
thread_local Mapping mapping;

void unmap() {
  unmapMemory({mapping.start, mapping.size});
  mapping = {};
}

// Most of a large mapping may never have been touched, and fresh pages come zeroed.
void wipe() {
  if (mapping.used > smallestMapping) return unmap();
  std::fill_n(mapping.start, mapping.used, std::byte{0});
  mapping.used = 0;
}

// A masked access takes hundreds of cycles if an idle lane points into a page that was never
// touched, as one just outside a local array may be. Those arrays come first.
void extendUse(size_t needed) {
  constexpr size_t touchedBytes = size_t{64} << 10;
  if (mapping.used < touchedBytes)
    std::fill(mapping.start + mapping.used, mapping.start + std::min(needed, touchedBytes),
              std::byte{0});
  mapping.used = needed;
}

}  // namespace

std::byte* threadScratch(size_t size, uint64_t context) noexcept {
  const size_t needed = size + 2 * scratchMargin;
  if (context != mapping.context) [[unlikely]]
    wipe();
  if (needed > mapping.size) [[unlikely]] {
    unmap();
    const size_t rounded =
        needed > largestKeptScratch ? needed : std::max(std::bit_ceil(needed), smallestMapping);
    const std::span<std::byte> block = mapMemory(rounded);
    if (block.empty()) return nullptr;
    mapping = {block.data(), block.size()};
    callAtThreadExit<unmap>();
  }
  mapping.context = context;
  if (needed > mapping.used) [[unlikely]]
    extendUse(needed);
  return mapping.start + scratchMargin;
}

void freeThreadScratch() noexcept { unmap(); }

}  // namespace weft
