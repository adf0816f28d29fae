#include "runtime/memory/slabs.h"

#include <array>
#include <bit>
#include <memory>
#include <vector>

#include "os/fork_delay.h"
#include "runtime/scheduling/chain.h"
#include "support/limits.h"
#include "support/sizes.h"

namespace weft {

// Holds blocks of one size.
struct Slab {
  std::span<std::byte> bytes;
  ReuseKey key;
  size_t blockBytes;
  size_t capacity;
  std::vector<std::byte*> free;  // With room for all, so that returning one cannot fail.
  Link<Slab> link;
};

namespace {

constexpr size_t fewestBlocks = 16;
constexpr size_t sizesPerDoubling = 4;
// Keeps the blocks of a slab from all starting in the same cache sets.
constexpr size_t stagger = 10 * limits::alignment;

// Neither has a destructor to run at exit. A chain holds the slabs with a free block whose sizes
// have the same highest bit.
constinit BriefMutex mutex;
constinit std::array<Chain<Slab>, std::bit_width(largestSlabBlock) + 2> slabsWithRoom;

Chain<Slab>& chainFor(size_t blockBytes) { return slabsWithRoom[std::bit_width(blockBytes)]; }

SlabBlock takeFrom(Slab& slab) {
  std::byte* start = slab.free.back();
  slab.free.pop_back();
  if (slab.free.empty()) chainFor(slab.blockBytes).remove(slab.link);
  return {start, &slab};
}

}  // namespace

SlabBlock obtainSlabBlock(size_t size, ReuseKey key) {
  const size_t blockBytes = roundUp(size, std::bit_floor(size) / sizesPerDoubling) + stagger;
  {
    const std::scoped_lock lock(mutex);
    for (Slab& slab : chainFor(blockBytes))
      if (slab.key == key && slab.blockBytes == blockBytes) return takeFrom(slab);
  }

  const size_t bytes = roundUp(fewestBlocks * blockBytes, largestSlabBlock + 1);
  auto slab = std::make_unique<Slab>(Slab{{}, key, blockBytes, bytes / blockBytes});
  slab->free.resize(slab->capacity);
  slab->bytes = obtainLargeBlock(bytes, key);
  if (slab->bytes.empty()) return {};
  for (size_t i = 0; i < slab->capacity; ++i)
    slab->free[slab->capacity - 1 - i] = &slab->bytes[i * blockBytes];
  const std::scoped_lock lock(mutex);
  chainFor(blockBytes).append(*slab, slab->link);
  return takeFrom(*slab.release());
}

void returnSlabBlock(SlabBlock block) {
  Slab& slab = *block.slab;
  {
    const std::scoped_lock lock(mutex);
    if (slab.free.empty()) chainFor(slab.blockBytes).append(slab, slab.link);
    slab.free.push_back(block.start);
    if (slab.free.size() < slab.capacity) return;
    chainFor(slab.blockBytes).remove(slab.link);
  }
  returnLargeBlock(slab.bytes, slab.key);
  delete &slab;
}

}  // namespace weft
