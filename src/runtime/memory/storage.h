// The memory behind buffers, images and shared virtual memory.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "runtime/memory/large_blocks.h"
#include "runtime/memory/slabs.h"
#include "support/limits.h"

namespace weft {

// A small block starts as zeros, because programs such as ffmpeg keep counters and indices in
// buffers that they never fill. A large one starts as zeros, or as its context last left it.
class Storage {
 public:
  Storage() = default;
  // Fails with CL_MEM_OBJECT_ALLOCATION_FAILURE. `alignment` is at most a page.
  explicit Storage(size_t size, size_t alignment = limits::alignment,
                   ReuseKey key = ReuseKey::none);

  std::span<std::byte> bytes() const { return bytes_; }

 private:
  struct Release {
    void operator()(std::byte* block) const;
    size_t mappedBytes;  // Zero for a block from the heap or a slab.
    ReuseKey key;
    Slab* slab;
    bool isMedium;
  };

  std::unique_ptr<std::byte, Release> block_;
  std::span<std::byte> bytes_;
};

}  // namespace weft
