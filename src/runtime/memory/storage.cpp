// Small blocks come from the heap, and large ones from large_blocks.h. Once there are many of
// medium size, further ones come from slabs.
#include "runtime/memory/storage.h"

#include <atomic>
#include <cstring>

#include "exec/unwritten_bytes.h"
#include "os/memory.h"
#include "support/error.h"
#include "support/sizes.h"

namespace weft {
namespace {

constexpr size_t smallestLargeBytes = size_t{128} << 10;

// A few blocks of the sizes that slabs serve are reused well without one, and take less memory.
constexpr unsigned mostWithoutSlabs = 32;
constinit std::atomic<unsigned> mediumBlocks = 0;

// Buffers that all start on a huge page's edge compete for the same cache sets, and loads from one
// are taken to depend on stores to another. Each therefore starts at the next of these offsets,
// which differ both within a page and in their page.
constexpr size_t staggerStep = 4096 + 10 * limits::alignment;
constexpr size_t staggerCount = 16;

}  // namespace

Storage::Storage(size_t size, size_t alignment, ReuseKey key) {
  const bool isMedium = size >= smallestSlabBlock && size <= largestSlabBlock &&
                        alignment <= limits::alignment && key != ReuseKey::none;
  size_t offset = 0;
  if (isMedium && mediumBlocks >= mostWithoutSlabs) {
    const auto [start, slab] = obtainSlabBlock(size, key);
    block_ = {start, {.slab = slab}};
  }
  if (!block_ && size < smallestLargeBytes) {
    block_ = {static_cast<std::byte*>(allocateAligned(roundUp(size, alignment), alignment)), {}};
  } else if (!block_) {
    static std::atomic<size_t> turn = 0;
    offset = turn++ % staggerCount * staggerStep / alignment * alignment;
    const std::span block = obtainLargeBlock(size + staggerCount * staggerStep, key);
    block_ = {block.data(), {block.size(), key}};
  }
  require(block_ != nullptr, CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "the system refused {} bytes of memory", size);
  block_.get_deleter().isMedium = isMedium;
  if (isMedium) ++mediumBlocks;
  if (size < smallestLargeBytes) std::memset(block_.get(), 0, size);
  bytes_ = {block_.get() + offset, size};
}

void Storage::Release::operator()(std::byte* block) const {
  UnwrittenBytes::forget(block, std::max<size_t>(mappedBytes, 1));
  if (isMedium) --mediumBlocks;
  if (slab)
    returnSlabBlock({block, slab});
  else if (mappedBytes == 0)
    freeAligned(block);
  else
    returnLargeBlock({block, mappedBytes}, key);
}

}  // namespace weft
